package relay

import (
	"bytes"
	"testing"
)

func filterAll(reserved string, reads ...string) (forwarded string, keys uint64) {
	filter := inputFilter{reserved: reserved}
	take := func(c chunk) { forwarded, keys = forwarded+string(c.data), keys+c.keys }
	for _, read := range reads {
		take(filter.pass([]byte(read)))
	}
	take(filter.flush())
	return forwarded, keys
}

func TestOnlyWhatTheHumanDidCountsAsKeys(t *testing.T) {
	for input, want := range map[string]uint64{
		"a你\r":                          3,
		"\x1b":                          1,
		"\x1b\x1b":                      2,
		"\x1b[":                         1,
		"\x1b]ab":                       3,
		"\x1b]12":                       1,
		"\x1bb\x1bOP\x1b[A\x1b[Z":       4,
		"\x1b[13;2u\x1b[27;2;13~":       2,
		"\x1b[122u\x1b[122;2u":          2,
		"\x1b[1;2R":                     1,
		"\x1b[200~a\x1a\x1b[I\x1b[201~": 1,
		"\x1b[<0;5;5M\x1b[<0;5;5m":      1,
		"\x1b[M !!\x1b[M#!!":            1,
		"\x1b[I\x1b[O":                  0,
		"\x1b[<35;5;5M\x1b[<64;5;5M":    0,
		"\x1b[?1;2c\x1b[>84;0;0c\x1b[?1u\x1b[?2026;2$y\x1b[12;1R\x1b[6;16;8t\x1b[?997;1n": 0,
		"\x1bP>|tmux 3.3a\x1b\\\x1b]11;rgb:0/0/0\a\x1b_Gi=1;OK\x1b\\":                     0,
	} {
		for cut := range len(input) {
			if got, keys := filterAll("Z", input[:cut], input[cut:]); got != input || keys != want {
				t.Errorf("%q cut at %d: forwarded %q with %d keys, want %d", input, cut, got, keys, want)
			}
		}
	}
}

func TestCtrlZIsDroppedInEveryEncoding(t *testing.T) {
	for _, key := range []string{
		"\x1a", "\x1b\x1a", "\x1b[122;5u", "\x1b[122;133u", "\x1b[122:90;6:1u", "\x1b[1103::122;5u", "\x1b[27;5;122~", "\x1b[26u",
	} {
		for cut := range len(key) {
			if got, keys := filterAll("Z", "a"+key[:cut], key[cut:]+"b"); got != "ab" || keys != 2 {
				t.Errorf("%q cut at %d: forwarded %q with %d keys", key, cut, got, keys)
			}
		}
	}
}

func FuzzInputFilter(f *testing.F) {
	f.Add("a\x1b[200~x\x1b[201\x1b[201~\x1b[122;5u\x1b]11;x\x1b\\你\x1b[M abc\x1bO", uint(9))
	f.Fuzz(func(t *testing.T, input string, at uint) {
		cut := at % uint(len(input)+1)
		if got, _ := filterAll("", input[:cut], input[cut:]); got != input {
			t.Fatalf("forwarded %q", got)
		}
		whole, wholeKeys := filterAll("Z", input)
		if got, keys := filterAll("Z", input[:cut], input[cut:]); got != whole || keys != wholeKeys {
			t.Fatalf("whole: %q, %d keys; cut: %q, %d keys", whole, wholeKeys, got, keys)
		}
	})
}

func FuzzFrames(f *testing.F) {
	f.Add([]byte("a\x1b[?2026hb\x1b[?2026l\x1b[?1049l\x1b[?2026hc"))
	f.Fuzz(func(t *testing.T, output []byte) {
		if got := bytes.Join(frames(output), nil); !bytes.Equal(got, output) {
			t.Fatalf("got %q", got)
		}
	})
}

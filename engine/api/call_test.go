package api

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"
)

// The client does not decode with the library that the engine encodes with.
func TestTheClientReadsAnswersAsTheStandardLibraryDoes(t *testing.T) {
	for name, check := range map[string]func(*testing.T){
		"sessions": readsAlike[Change], "conversation": readsAlike[LogChange], "page": readsAlike[Page],
		"history": readsAlike[History], "search": readsAlike[SearchResults], "changes": readsAlike[Changes],
		"diff": readsAlike[Diff], "comments": readsAlike[[]Comment], "checks": readsAlike[[]Check],
		"preferences": readsAlike[Preferences], "hosts": readsAlike[Hosts], "hook": readsAlike[HookReply],
		"checkpoint": readsAlike[Checkpoint], "attach": readsAlike[AttachCommand], "text": readsAlike[string], "none": readsAlike[None],
	} {
		t.Run(name, check)
	}
}

func readsAlike[Out any](t *testing.T) {
	samples := []Out{*new(Out)}
	for i, text := range []string{"", "plain", "中文 😀 <&> \u2028 \x00\x1b\x7f \"\n\t/ \\u0041 \\", "\xff cut \xe4\xb8", strings.Repeat("长\n", 20_000)} {
		var out Out
		fill(reflect.ValueOf(&out).Elem(), text, i%3)
		samples = append(samples, out)
	}
	for _, out := range samples {
		line, err := json.Marshal(Result[Out]{Output: out})
		var want, got Result[Out]
		if err != nil || json.Unmarshal(line, &want) != nil {
			t.Fatalf("%.300s: %v", line, err)
		}
		got.Output, err = Method[None, Out]("any").Call(t.Context(), answer(append(line, '\n')), None{})
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read %+.40v (%v), want %+.40v", got, err, want)
		}
	}
}

// answer is a Transport that answers every call with this line.
type answer []byte

func (a answer) Exchange(_ context.Context, _ Call, read func([]byte) (bool, error)) error {
	_, err := read(a)
	return err
}

// fill sets everything below v, and gives lists and maps this size.
func fill(v reflect.Value, text string, size int) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(1_700_000_000, int64(len(text))).In(time.FixedZone("", size*8*1800))))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), text, size)
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text, size)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), size, size))
		for i := range size {
			fill(v.Index(i), text[:len(text)/2], size)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for i := range size {
			value := reflect.New(v.Type().Elem()).Elem()
			if i == 0 { // the others are null
				fill(value, text, size)
			}
			v.SetMapIndex(reflect.ValueOf(text+strings.Repeat("+", i)), value)
		}
	case kind == reflect.String:
		v.SetString(text)
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(1 - len(text)))
	case v.CanUint():
		v.SetUint(^uint64(len(text)))
	case v.CanFloat():
		v.SetFloat(float64(len(text)) / 3e7)
	}
}

//go:build !windows

package relay_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	ht "kaiwu/hosts/internal/hoststest"
	"kaiwu/hosts/relay"
	"kaiwu/internal/socket"
)

func probed(t *testing.T) (*rig, *ht.Probe) {
	t.Parallel()
	r := newRig(t).dial()
	return r, ht.StartProbe(t, r.client)
}

func (r *rig) hold() *relay.Lease {
	r.t.Helper()
	lease, _, err := r.client.Hold(ht.Context(r.t))
	ht.Must(r.t, err)
	return lease
}

func writeOf(data string, rollback ...string) relay.Write {
	w := relay.Write{Data: []byte(data), Mark: data[:1]}
	for _, burst := range rollback {
		w.Rollback = append(w.Rollback, []byte(burst))
	}
	return w
}

func (r *rig) write(lease *relay.Lease, data string, rollback ...string) {
	r.t.Helper()
	ht.Must(r.t, lease.Write(ht.Context(r.t), writeOf(data, rollback...)))
}

func fails(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func TestHeldKeysFollowOurWrites(t *testing.T) {
	r, probe := probed(t)
	r.human.Type("a")
	probe.Reads("a")
	lease, state, err := r.client.Hold(ht.Context(t))
	if err != nil || state.Keys != 1 {
		t.Fatalf("%d keys, %v", state.Keys, err)
	}
	r.human.Type("held")
	for i := range 200 {
		r.write(lease, fmt.Sprint(i), "never")
	}
	ht.Must(t, lease.Release())
	for i := range 200 {
		probe.Reads(fmt.Sprint(i))
	}
	probe.Reads("held")
	ht.Await(t, r.client, func(s relay.State) bool { return s.Keys == 5 })
	fails(t, lease.Write(ht.Context(t), writeOf("late")), relay.ErrLeaseEnded)
}

func TestRollbackPlaysTheLatestBursts(t *testing.T) {
	r, probe := probed(t)
	lease := r.hold()
	r.human.Type("held")
	r.write(lease, "one", "old")
	r.write(lease, "two", "undo 1", "undo 2")
	ht.Must(t, lease.Write(ht.Context(t), relay.Write{}))
	ht.Must(t, lease.Rollback())
	probe.Reads("one", "two", "undo 1", "undo 2", "held")
}

func TestRelayRollsBackAnAbandonedLease(t *testing.T) {
	t.Parallel()
	for name, abandon := range map[string]func(*rig){
		"client dies":     func(r *rig) { r.client.Close() },
		"client replaced": func(r *rig) { r.dial() },
		"client silent":   func(*rig) {},
	} {
		t.Run(name, func(t *testing.T) {
			r, probe := probed(t)
			lease := r.hold()
			r.write(lease, "text", "undo")
			r.human.Type("held")
			abandon(r)
			probe.Reads("text", "undo", "held")
			if err := lease.Write(ht.Context(t), writeOf("late")); !errors.Is(err, relay.ErrGone) {
				fails(t, err, relay.ErrLeaseEnded)
			}
			if state, err := r.dial().client.Next(ht.Context(t)); err != nil || state.Mark != "t" {
				t.Errorf("mark %q, %v", state.Mark, err)
			}
		})
	}
}

func TestNewClientWaitsForTheRollback(t *testing.T) {
	r, probe := probed(t)
	lease := r.hold()
	thaw := ht.Freeze(t, probe.PID)
	r.write(lease, "text", "undo")
	soon, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	_, err := r.dial().client.Next(soon)
	fails(t, err, context.DeadlineExceeded)
	thaw()
	ht.Await(t, r.client, func(s relay.State) bool { return s.Mark == "t" })
	probe.Reads("text", "undo")
}

func TestHoldIsRefusedWhileKeysAreUnread(t *testing.T) {
	r, probe := probed(t)
	thaw := ht.Freeze(t, probe.PID)
	r.human.Type("a")
	ht.Await(t, r.client, func(s relay.State) bool { return s.Keys == 1 })
	_, _, err := r.client.Hold(ht.Context(t))
	fails(t, err, relay.ErrNotReading)
	thaw()
	r.human.Type("b")
	probe.Receives("ab")
}

func TestHoldWaitsForTheEndOfAPaste(t *testing.T) {
	r, probe := probed(t)
	r.human.Type("\x1b[200~one")
	probe.Receives("\x1b[200~one")
	soon, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, _, err := r.client.Hold(soon)
	fails(t, err, context.DeadlineExceeded)
	r.human.Type("two\x1b[201~")
	r.write(r.hold(), "ours")
	probe.Reads("two\x1b[201~", "ours")
}

func TestLongWriteToAFrozenProgramWedgesNothing(t *testing.T) {
	r, probe := probed(t)
	lease := r.hold()
	thaw := ht.Freeze(t, probe.PID)
	long := strings.Repeat("0123456789abcdef", 1<<16)
	fails(t, lease.Write(ht.Context(t), writeOf(long, "undo")), relay.ErrNotReading)
	fails(t, lease.Write(ht.Context(t), writeOf("refused", "wrong")), relay.ErrNotReading)
	r.human.Type("held")
	fails(t, lease.Rollback(), relay.ErrNotReading)
	thaw()
	probe.Receives(long)
	probe.Reads("undo", "held")

	lease = r.hold()
	r.write(lease, long)
	probe.Receives(long)
	ht.Freeze(t, probe.PID)
	go func() { _ = lease.Write(t.Context(), writeOf(long)) }()
	ht.Must(t, r.client.Stop(ht.Context(t)))
	ht.Await(t, r.client, ht.Exited)
}

func TestWritesNeverSplitOrLoseTheHumansKeys(t *testing.T) {
	r, probe := probed(t)
	const rounds, ours = 300, "<>"
	keys := []string{"你", "\x1b[1;5A", "\x1b[200~p\x1b[201~"}
	typed := strings.Repeat(strings.Join(keys, ""), rounds)
	go func() {
		for i := 0; i < len(typed); i += 2 { // Pairs cut everything, yet leave no Esc alone to count as a key.
			if typed[i] == '\x1b' || i+1 < len(typed) && typed[i+1] != '\x1b' {
				r.human.Type(typed[i : i+2])
			} else {
				r.human.Type(typed[i : i+1])
				i--
			}
			time.Sleep(50 * time.Microsecond)
		}
	}()
	for range rounds {
		lease := r.hold()
		r.write(lease, "<")
		r.write(lease, ">")
		ht.Must(t, lease.Release())
	}
	got := ""
	for len(got) < len(typed)+rounds*len(ours) {
		got += probe.Read()
	}
	if strings.ReplaceAll(got, ours, "") != typed {
		t.Fatalf("keys were lost or moved: %q", got)
	}
	if rest := strings.NewReplacer(keys[0], "", keys[1], "", keys[2], "", ours, "").Replace(got); rest != "" {
		t.Fatalf("keys were split: %q", rest)
	}
}

func TestOnlyARequestTakesTheRelayFromItsClient(t *testing.T) {
	r, probe := probed(t)
	connect := func(words string) *bufio.Reader {
		conn, err := socket.Dial(ht.Context(t), r.socket)
		ht.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		ht.Must(t, conn.SetDeadline(time.Now().Add(ht.Patience)))
		lines := bufio.NewReader(conn)
		_, err = lines.ReadString('\n') // the version
		ht.Must(t, err)
		_, err = io.WriteString(conn, words)
		ht.Must(t, err)
		return lines
	}
	lease := r.hold()
	r.write(lease, "text", "undo")
	silent := connect("")
	for _, words := range []string{"GET / HTTP/1.0\r\n\r\n", "{}\n"} {
		_, err := connect(words).ReadByte()
		fails(t, err, io.EOF)
	}
	r.write(lease, "more", "undo")
	ht.Must(t, lease.Release())
	probe.Reads("text", "more")

	t.Log("a client that waits for a State before it speaks is served once the relay is free")
	r.client.Close()
	if line, err := silent.ReadString('\n'); err != nil || !strings.Contains(line, `"mark":"m"`) {
		t.Fatalf("got %.100q, %v", line, err)
	}
	r.dial().hold()
}

package store

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"kaiwu/engine/api"
)

func mustOpen(t *testing.T, path string) *Store {
	t.Helper()
	store, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestOutboxComesBackInOrderAndRemembersFinishedIDs(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "项目 #1 100%")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "kaiwu.db")
	session := Session{ID: "k7f3", Name: "api", Created: time.Date(2027, 1, 2, 3, 4, 5, 6, time.UTC)}
	first := Message{ID: "z", Position: 2, Text: "一 \"quoted\" \x00", State: api.Typed, Began: session.Created}
	second := Message{ID: "a", Position: 10, Text: "二", State: api.Held}
	store := mustOpen(t, path)
	for _, update := range []Update{
		{ID: "k7f3", Session: &session, Messages: []Message{second, {ID: "done"}, first}},
		{ID: "k7f3", Finished: []string{"done"}, Claims: []Claim{{"record", "done"}}},
	} {
		if err := store.Save(t.Context(), update); err != nil {
			t.Fatal(err)
		}
	}

	store = mustOpen(t, path)
	saved, err := store.Load(t.Context())
	if want := []Saved{{session, []Message{first, second}, []*Card{}, []Claim{{"record", "done"}}}}; err != nil || !reflect.DeepEqual(saved, want) {
		t.Errorf("loaded %+v, %v; want %+v", saved, err, want)
	}
	for id, want := range map[string]bool{"done": true, "a": true, "new": false} {
		if got, err := store.Accepted(t.Context(), "k7f3", id); got != want || err != nil {
			t.Errorf("Accepted(%q) = %t, %v", id, got, err)
		}
	}
}

func TestDatabaseOfANewerVersionIsRefusedUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kaiwu.db")
	store := mustOpen(t, path)
	if _, err := store.db.ExecContext(t.Context(), "PRAGMA user_version = 99"); err != nil {
		t.Fatal(err)
	}
	_ = store.Close()
	before, _ := os.ReadFile(path)

	if _, err := Open(t.Context(), path); !api.DatabaseTooNew.Is(err) {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}

func TestDamagedDatabaseIsSetAsideWhole(t *testing.T) {
	for name, offset := range map[string]int{"header": 0, "a table": 4096} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "kaiwu.db")
			_ = mustOpen(t, path).Close()
			damaged, _ := os.ReadFile(path)
			copy(damaged[offset:], bytes.Repeat([]byte("junk"), 100))
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}

			_, _, err := OpenAndLoad(t.Context(), path)
			if !api.DatabaseSetAside.Is(err) {
				t.Fatalf("got %v", err)
			}
			if kept, _ := os.ReadFile(api.AsProblem(err).Args.Path); !bytes.Equal(kept, damaged) {
				t.Error("the file that was set aside differs")
			}
			store, _, err := OpenAndLoad(t.Context(), path)
			if err != nil {
				t.Fatal(err)
			}
			_ = store.Close()
		})
	}
}

func TestProblemsOfTheFirstVersionGetTheirArgumentsByName(t *testing.T) {
	store := mustOpen(t, filepath.Join(t.TempDir(), "kaiwu.db"))
	const session = `{"id":"k7f3","problem":{"code":"error.conversation_open","args":{"count":4242}},` +
		`"notices":[{"notice":{"code":"notice.rewound","args":{"count":2,"value":"fix it"}}}]}`
	const message = `{"id":"m","problem":{"code":"error.mode_unreachable","args":{"value":"dontAsk"}}}`
	_, err := store.db.ExecContext(t.Context(), `INSERT INTO sessions VALUES ('k7f3', ?1); INSERT INTO messages VALUES ('k7f3', 'm', ?2)`, session, message)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := store.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := []api.Args{saved[0].Session.Problem.Args, saved[0].Session.Notices[0].Notice.Args, saved[0].Outbox[0].Problem.Args}
	if want := []api.Args{{PID: 4242}, {Count: 2, Detail: "fix it"}, {Mode: api.ModeDontAsk}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the arguments are %+v, want %+v", got, want)
	}
}

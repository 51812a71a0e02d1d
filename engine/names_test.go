package engine

import (
	"testing"
	"testing/synctest"

	"kaiwu/engine/api"
)

func TestANameIsTakenFromTheMomentItIsReserved(t *testing.T) {
	n := &names{sessions: newRoster()}
	id, name, err := n.reserveNew("", "/src/api")
	if name != "api" || err != nil {
		t.Fatalf("the first is named %q: %v", name, err)
	}
	if _, second, _ := n.reserveNew("", "/other/api"); second != "api-2" {
		t.Errorf("the second is named %q", second)
	}
	for _, word := range []string{id, name} {
		if _, _, err := n.reserveNew(word, "/src"); !api.NameTaken.Is(err) {
			t.Errorf("the name %q: %v", word, err)
		}
	}
	n.release(id, name)
	if _, _, err := n.reserveNew(name, "/src"); err != nil {
		t.Errorf("after the first did not start: %v", err)
	}
}

func TestOnlyStartsOnOneConversationWaitForEachOther(t *testing.T) {
	claudeDir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		c := &conversations{sessions: newRoster()}
		begun, proceed := make(chan string, 5), make(chan struct{})
		for _, conversation := range []string{"one", "one", "other", "", ""} {
			go func() {
				_ = c.open(claudeDir, conversation, nil, func() error { begun <- conversation; <-proceed; return nil })
			}()
		}
		if synctest.Wait(); len(begun) != 4 {
			t.Errorf("%d starts have begun, want all but the second on one conversation", len(begun))
		}
		close(proceed)
		if synctest.Wait(); len(begun) != 5 {
			t.Errorf("%d starts have begun in the end", len(begun))
		}
	})
}

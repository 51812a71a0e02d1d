package native

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"kaiwu/internal/socket"
)

func TestASecondLaunchRaisesTheFirst(t *testing.T) {
	address := filepath.Join(socket.Dir(filepath.Join(t.TempDir(), "run")), "desktop")
	first, err := ClaimInstance(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	raised := make(chan struct{}, 1)
	go first.OnLaunch(func() { raised <- struct{}{} })

	if _, err := ClaimInstance(t.Context(), address); !errors.Is(err, ErrAlreadyRunning) {
		t.Fatalf("second launch: %v", err)
	}
	select {
	case <-raised:
	case <-time.After(30 * time.Second):
		t.Fatal("the first was not raised")
	}

	first.Release()
	next, err := ClaimInstance(t.Context(), address)
	if err != nil {
		t.Fatalf("launch after the first ended: %v", err)
	}
	next.Release()
}

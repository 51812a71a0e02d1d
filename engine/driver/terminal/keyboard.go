package terminal

import (
	"context"
	"time"

	"kaiwu/engine/driver"
	"kaiwu/hosts/relay"
)

const (
	// echoTime is what Claude usually needs at most to show a key, so the screen is current this long after the user's last one.
	echoTime = 80 * time.Millisecond
	// restTime lets the screen settle after a write that failed.
	restTime = 150 * time.Millisecond
)

// keyboard is Kaiwu's only way to write to the terminal. It admits one caller at a time.
type keyboard struct {
	guard    *guard
	link     *link
	display  *display
	bindings *bindings

	// restUntil delays the next message after a write that failed.
	restUntil time.Time
}

// rest is called under the lock.
func (k *keyboard) rest() { k.restUntil = time.Now().Add(restTime) }

// use holds the user's keys back while work runs. If work fails, what it wrote is undone before those keys go on.
func (k *keyboard) use(ctx context.Context, work func(*hand) error) error {
	release, err := k.link.take(ctx)
	if err != nil {
		return err
	}
	defer release()
	client := look(k.guard, func() *relay.Client { return k.link.client })
	if client == nil {
		return driver.ErrNotNow
	}
	keys, err := k.bindings.settledKeys(ctx)
	if err != nil {
		return err
	}
	// From here on ctx is not used: work that has begun is finished even if whoever asked for it goes away.
	lease, held, err := client.Hold(k.guard.life)
	if err != nil {
		k.guard.update(k.rest)
		return driver.ErrNotNow
	}
	h := &hand{guard: k.guard, display: k.display, lease: lease, keymap: keys, keymapPath: k.bindings.path, keys: held.Keys}
	k.guard.await(k.guard.life, time.Until(held.LastKey.Add(echoTime)), func() bool { return false })
	if err = h.await(func() bool { return k.display.keys() == held.Keys }); err == nil {
		err = work(h)
	}
	h.letGo(err != nil)
	return err
}

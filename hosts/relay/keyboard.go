package relay

import (
	"bytes"
	"context"
	"io"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/hosts/tty"
)

const (
	// readPatience is how long the program may leave input unread before it counts as not reading.
	readPatience = 2 * time.Second
	// mergePatience is how long the human's input waits behind unread input of the client's.
	mergePatience = 30 * time.Second
	// escapeGap lets a program conclude that nothing belongs to an Esc. Claude Code waits 50 ms.
	escapeGap = 80 * time.Millisecond
	// settleTime lets a program act on what it has read, when no client watches the screen for that.
	settleTime = 120 * time.Millisecond
	// writeSize is the step in which a long write shows progress.
	writeSize = 4096
)

// keyboard is the program's input: one queue for the human's keys and the client's writes.
// Only feed writes to the pty, so a program that stops reading blocks nothing else.
type keyboard struct {
	program programInput
	state   *watched[State]
	lines   watched[lines]
}

type programInput interface {
	io.Writer
	// unread reports whether input is waiting for the program to read it.
	unread() bool
}

type lines struct {
	queue   []entry // the first is being written
	held    []chunk
	holding bool
	pasting bool // the queue ends inside a paste of the human's
	// danglingAt is when the last write ended in an Esc, or zero.
	danglingAt time.Time
}

type entry struct {
	data     []byte
	dangling bool
	// client marks writes and rollbacks, which wait for as long as earlier input is unread.
	client bool
	// paced makes the human's input wait a while for that.
	paced bool
	// settle is a pause between that and the write.
	settle time.Duration
}

func clientEntry(data []byte) entry {
	return entry{data: data, client: true, dangling: bytes.HasSuffix(data, []byte{ansi.ESC})}
}

// listen takes the human's input until the terminal closes.
func (k *keyboard) listen(terminal io.Reader) {
	var filter inputFilter
	if tty.HasJobControl {
		filter.reserved = "Z" // no shell stands above the program to bring it back
	}
	filter.follow(terminal, func(input chunk) {
		if len(input.data) > 0 || input.reserved == 0 {
			k.accept(input)
		}
	})
}

func readChunks(from io.Reader, to chan<- []byte) {
	defer close(to)
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if n > 0 {
			to <- bytes.Clone(buffer[:n])
		}
		if err != nil {
			return
		}
	}
}

func (k *keyboard) accept(input chunk) {
	k.lines.change(func(l *lines) {
		if l.holding {
			l.held = append(l.held, input)
			return
		}
		k.forward(l, input, len(l.queue) > 0 && l.queue[len(l.queue)-1].paced)
	})
}

func (k *keyboard) forward(l *lines, input chunk, paced bool) {
	l.queue = append(l.queue, entry{data: input.data, dangling: input.dangling, paced: paced})
	l.pasting = input.pasting
	if input.keys > 0 {
		k.state.change(func(s *State) { s.Keys, s.LastKey = s.Keys+input.keys, time.Now() })
	}
}

// feed writes the queue to the program until ctx ends.
func (k *keyboard) feed(ctx context.Context) {
	var next entry
	peek := func(l *lines) bool {
		if len(l.queue) > 0 {
			next = l.queue[0]
		}
		return len(l.queue) > 0
	}
	afterClient := false
	for k.lines.await(ctx, peek) == nil {
		switch {
		case next.client:
			_ = k.awaitRead(ctx)
		case afterClient:
			_ = within(ctx, mergePatience, k.awaitRead)
		case next.paced:
			_ = within(ctx, readPatience, k.awaitRead)
		}
		if next.settle > 0 {
			_ = pause(ctx, next.settle)
		}
		for piece := range slices.Chunk(next.data, writeSize) {
			if _, err := k.program.Write(piece); err != nil {
				break // the program has ended
			}
			k.lines.change(func(l *lines) { l.queue[0].data = l.queue[0].data[len(piece):] })
		}
		afterClient = next.client
		k.lines.change(func(l *lines) {
			l.queue[0] = entry{}
			l.queue, l.danglingAt = l.queue[1:], time.Time{}
			if next.dangling {
				l.danglingAt = time.Now()
			}
		})
	}
}

// awaitRead returns once new input cannot run into what was written. It polls, since no system has an event for that.
func (k *keyboard) awaitRead(ctx context.Context) error {
	l, _ := k.lines.get()
	readAt := l.danglingAt
	for delay := 100 * time.Microsecond; k.program.unread(); delay = min(delay+delay/4, 20*time.Millisecond) {
		if err := pause(ctx, delay); err != nil {
			return err
		}
		readAt = time.Now()
	}
	if rest := escapeGap - time.Since(readAt); !l.danglingAt.IsZero() && rest > 0 {
		return pause(ctx, rest)
	}
	return nil
}

func within(ctx context.Context, limit time.Duration, wait func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrNotReading)
	defer cancel()
	return wait(ctx)
}

func (k *keyboard) awaitWritten(ctx context.Context) error {
	return k.lines.await(ctx, func(l *lines) bool { return len(l.queue) == 0 })
}

func (k *keyboard) awaitIdle(ctx context.Context) error {
	if err := k.awaitWritten(ctx); err != nil {
		return err
	}
	return k.awaitRead(ctx)
}

// awaitRollback returns once nothing of a client's is left to write.
func (k *keyboard) awaitRollback(ctx context.Context) error {
	return k.lines.await(ctx, func(l *lines) bool {
		return !slices.ContainsFunc(l.queue, func(e entry) bool { return e.client })
	})
}

// hold keeps the human's input back from the end of any paste on, and waits until all before it is read.
func (k *keyboard) hold(ctx context.Context) error {
	err := within(ctx, readPatience, func(ctx context.Context) error {
		if err := k.lines.await(ctx, func(l *lines) bool { l.holding = !l.pasting; return l.holding }); err != nil {
			return err
		}
		return k.awaitIdle(ctx)
	})
	if err != nil {
		k.release(nil)
	}
	return err
}

// write queues data during a hold, and waits for as long as the pty keeps taking it.
func (k *keyboard) write(ctx context.Context, data []byte) error {
	k.lines.change(func(l *lines) { l.queue = append(l.queue, clientEntry(data)) })
	for left := len(data); left > 0; {
		progressed := func(l *lines) bool {
			before := left
			if left = 0; len(l.queue) > 0 {
				left = len(l.queue[0].data)
			}
			return left < before
		}
		if err := within(ctx, readPatience, func(ctx context.Context) error { return k.lines.await(ctx, progressed) }); err != nil {
			return err
		}
	}
	return nil
}

// release ends the hold. The entries go first, then the human's input, each after the one before was read.
func (k *keyboard) release(first []entry) {
	k.lines.change(func(l *lines) {
		l.queue = append(l.queue, first...)
		for _, input := range l.held {
			k.forward(l, input, true)
		}
		l.held, l.holding = nil, false
	})
}

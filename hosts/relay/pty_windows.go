package relay

import (
	"context"
	"errors"
	"io"
	"time"
)

const hasJobControl = false

var errNoConPTY = errors.New("terminal sessions do not run on native Windows yet; use WSL2")

// pty cannot be opened on Windows, so none of its methods is reached.
type pty struct{ io.ReadWriter }

func openPTY(int, int) (*pty, error)                 { return nil, errNoConPTY }
func (*pty) resize(int, int)                         {}
func (*pty) unread() bool                            { return false }
func (*pty) start(Program) (int, error)              { return 0, errNoConPTY }
func (*pty) wait(context.Context, time.Duration) int { return 0 }

func ownTerminal() (terminal Terminal, restore func(), err error) { return nil, nil, errNoConPTY }

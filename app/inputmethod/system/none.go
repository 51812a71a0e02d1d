//go:build !windows && !darwin && (!linux || !cgo || ci || wayland)

package system

import "kaiwu/app/inputmethod"

type none struct{}

// Start does nothing in a build without X11.
func Start(inputmethod.Windows) inputmethod.System { return none{} }

func (none) CaretMoved(inputmethod.Window) {}

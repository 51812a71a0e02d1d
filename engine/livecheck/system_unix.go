//go:build !windows

package livecheck

import "golang.org/x/sys/unix"

// systemName names the kernel and its release.
func systemName() string {
	var name unix.Utsname
	_ = unix.Uname(&name) // it fails only for a bad address
	return unix.ByteSliceToString(name.Sysname[:]) + " " + unix.ByteSliceToString(name.Release[:])
}

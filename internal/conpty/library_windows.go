package conpty

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// library is one ConPTY. A console must be resized and closed by the one that made it.
type library struct{ create, resize, close uintptr }

func systemLibrary() (library, error) { return load("kernel32.dll", "") }

func shippedLibrary(executable string) (library, error) {
	path, host := Shipped(executable)
	// Without its own host, the library would start the system's with flags that are not meant for it.
	if _, err := os.Stat(host); err != nil {
		return library{}, err
	}
	return load(path, "Conpty")
}

// load looks for a bare name, and for whatever the library depends on, in the system's folder alone.
func load(path, prefix string) (library, error) {
	module, err := windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	if err != nil {
		return library{}, fmt.Errorf("load %s: %w", path, err)
	}
	create, createErr := windows.GetProcAddress(module, prefix+"CreatePseudoConsole")
	resize, resizeErr := windows.GetProcAddress(module, prefix+"ResizePseudoConsole")
	closeConsole, closeErr := windows.GetProcAddress(module, prefix+"ClosePseudoConsole")
	if err := errors.Join(createErr, resizeErr, closeErr); err != nil {
		return library{}, fmt.Errorf("%s has no ConPTY: %w", path, err)
	}
	return library{create, resize, closeConsole}, nil
}

func (l library) createConsole(cols, rows int, keys, output *os.File) (console windows.Handle, err error) {
	result, _, _ := syscall.SyscallN(l.create, coord(cols, rows), keys.Fd(), output.Fd(), 0, uintptr(unsafe.Pointer(&console)))
	return console, failure(result)
}

func (l library) resizeConsole(console windows.Handle, cols, rows int) error {
	result, _, _ := syscall.SyscallN(l.resize, uintptr(console), coord(cols, rows))
	return failure(result)
}

func (l library) closeConsole(console windows.Handle) {
	_, _, _ = syscall.SyscallN(l.close, uintptr(console))
}

// coord packs a size as Windows passes a COORD: two 16-bit numbers in one argument.
func coord(cols, rows int) uintptr { return uintptr(uint16(cols)) | uintptr(uint16(rows))<<16 }

// failure reads an HRESULT.
func failure(result uintptr) error {
	if int32(result) >= 0 {
		return nil
	}
	return fmt.Errorf("ConPTY reports error %#x", uint32(result))
}

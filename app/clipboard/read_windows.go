package clipboard

import (
	"context"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32, kernel32 = windows.NewLazySystemDLL("user32.dll"), windows.NewLazySystemDLL("kernel32.dll")

	openClipboard           = user32.NewProc("OpenClipboard")
	closeClipboard          = user32.NewProc("CloseClipboard")
	getClipboardData        = user32.NewProc("GetClipboardData")
	isFormatAvailable       = user32.NewProc("IsClipboardFormatAvailable")
	registerClipboardFormat = user32.NewProc("RegisterClipboardFormatW")
	globalLock              = kernel32.NewProc("GlobalLock")
	globalUnlock            = kernel32.NewProc("GlobalUnlock")
	globalSize              = kernel32.NewProc("GlobalSize")
	moveMemory              = kernel32.NewProc("RtlMoveMemory")
)

// Windows converts every kind of text to unicodeText, and every kind of bitmap to dibV5.
const tiffFormat, unicodeText, dibV5 uintptr = 6, 13, 17

// openAgainAfter paces the attempts to open a clipboard that another program has open. Nothing tells when it is closed.
const openAgainAfter = 10 * time.Millisecond

func readText(ctx context.Context, _ uintptr) (string, error) {
	content, _, err := best(ctx, unicodeText)
	return windows.UTF16ToString(unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(content))), len(content)/2)), err
}

func readImage(ctx context.Context) ([]byte, error) {
	content, format, err := best(ctx, named("PNG"), named("image/png"), dibV5, tiffFormat, named("JFIF"), named("GIF"))
	if format == dibV5 && err == nil {
		return dibFile(content)
	}
	return content, err
}

func named(name string) uintptr {
	format, _, _ := registerClipboardFormat.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(name))))
	return format
}

// best returns the content in the first of these formats that the clipboard has and delivers.
func best(ctx context.Context, formats ...uintptr) (content []byte, format uintptr, err error) {
	for _, format := range formats {
		if has, _, _ := isFormatAvailable.Call(format); has != 0 {
			if content, err := read(ctx, format); len(content) > 0 || err != nil {
				return content, format, err
			}
		}
	}
	return nil, 0, nil
}

func read(ctx context.Context, format uintptr) ([]byte, error) {
	runtime.LockOSThread() // the clipboard is open for one thread
	defer runtime.UnlockOSThread()
	if err := open(ctx); err != nil {
		return nil, err
	}
	defer closeClipboard.Call() //nolint:errcheck // it is open
	handle, _, _ := getClipboardData.Call(format)
	size, _, _ := globalSize.Call(handle)
	if size == 0 {
		return nil, nil
	} else if size > mostBytes {
		return nil, errOverfull
	}
	memory, _, err := globalLock.Call(handle)
	if memory == 0 {
		return nil, err
	}
	defer globalUnlock.Call(handle) //nolint:errcheck // it is locked
	content := make([]byte, size)
	_, _, _ = moveMemory.Call(uintptr(unsafe.Pointer(&content[0])), memory, size)
	return content, nil
}

func open(ctx context.Context) error {
	for {
		if opened, _, _ := openClipboard.Call(0); opened != 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(openAgainAfter):
		}
	}
}

package clipboard

import (
	"image/png"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

const bitmapFormat, dibFormat uintptr = 2, 8

func global(content []byte) uintptr {
	const movable = 2
	handle, _, _ := kernel32.NewProc("GlobalAlloc").Call(movable, uintptr(len(content)))
	memory, _, _ := globalLock.Call(handle)
	_, _, _ = moveMemory.Call(memory, uintptr(unsafe.Pointer(&content[0])), uintptr(len(content)))
	_, _, _ = globalUnlock.Call(handle)
	return handle
}

// put replaces the clipboard's content, with a window of this thread as its owner. A handle of 0 promises the content for later.
// The window handles no messages, so it is an owner that hangs.
func put(t *testing.T, handles map[uintptr]uintptr) {
	t.Helper()
	runtime.LockOSThread()
	class := uintptr(unsafe.Pointer(&static[0]))
	window, _, _ := user32.NewProc("CreateWindowExW").Call(0, class, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
	t.Cleanup(func() { _, _, _ = user32.NewProc("DestroyWindow").Call(window) })
	if opened, _, err := openClipboard.Call(window); opened == 0 {
		t.Fatal(err)
	}
	_, _, _ = user32.NewProc("EmptyClipboard").Call()
	for format, handle := range handles {
		_, _, _ = user32.NewProc("SetClipboardData").Call(format, handle)
	}
	_, _, _ = closeClipboard.Call()
}

var static = windows.StringToUTF16("STATIC")

func TestImagesComeFromTheClipboard(t *testing.T) {
	fromTop := slices.Concat(rows32[8:], rows32[:8])
	bitmap, _, _ := windows.NewLazySystemDLL("gdi32.dll").NewProc("CreateBitmap").Call(2, 2, 1, 32, uintptr(unsafe.Pointer(&fromTop[0])))
	for name, handles := range map[string]map[uintptr]uintptr{
		"24 bits":             {dibFormat: global(dib24)},
		"32 bits":             {dibFormat: global(slices.Concat(header(40, 2, 32, withMasks, 0, rgb...), rows32))},
		"version 5":           {dibV5: global(slices.Concat(header(124, 2, 32, withMasks, 0, rgba...), rows32))},
		"a GDI bitmap":        {bitmapFormat: bitmap},
		"TIFF":                {tiffFormat: global(encoded(asTIFF, sample))},
		"PNG before a bitmap": {named("PNG"): global(encoded(png.Encode, sample)), dibFormat: global(slices.Concat(header(40, 2, 24, 0, 0), make([]byte, 16)))},
	} {
		t.Run(name, func(t *testing.T) {
			put(t, handles)
			file, err := Image()
			expectPNG(t, sample, file, err)
			if text, err := Text(0); text != "" || err != nil {
				t.Errorf("the text is %q: %v", text, err)
			}
		})
	}
}

func TestTextComesFromTheClipboard(t *testing.T) {
	units := windows.StringToUTF16("中文 🙂\r\nmore")
	put(t, map[uintptr]uintptr{unicodeText: global(unsafe.Slice((*byte)(unsafe.Pointer(&units[0])), 2*len(units)))})
	if text, err := Text(0); text != "中文 🙂\r\nmore" || err != nil {
		t.Errorf("the text is %q: %v", text, err)
	}
	if file, err := Image(); file != nil || err != nil {
		t.Errorf("the text was taken for an image: %v", err)
	}
}

func TestAnOwnerThatHangsIsGivenUp(t *testing.T) {
	put(t, map[uintptr]uintptr{unicodeText: 0})
	if _, err := Text(0); !Silent.Is(err) {
		t.Errorf("the text gave %v", err)
	}
}

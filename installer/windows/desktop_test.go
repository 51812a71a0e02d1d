//go:build desktop && windows

// This starts the desktop app that `make test-windows` has built, and needs a screen to itself.

package windows

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// screenshotVariable names a file for a picture of the screen at the end.
const screenshotVariable = "KAIWU_TEST_SCREENSHOT"

// In the light theme this fills a card that waits for the user.
var waiting = color.RGBA{0xff, 0xfa, 0xf0, 0xff}

var (
	user32 = windows.NewLazySystemDLL("user32.dll")
	gdi32  = windows.NewLazySystemDLL("gdi32.dll")
)

func TestMain(m *testing.M) { claudetest.Main(m) }

func TestTheWindowShowsASessionAndSendsToIt(t *testing.T) {
	w := claudetest.NewWorld(t)
	session := w.Start("--name", "商店")
	session.Ask("你好，Windows")

	program := filepath.Join(w.Bin, "kaiwu-desktop.exe")
	w.WriteFile(program, w.ReadFile("../../bin/cross/windows/amd64/kaiwu-desktop.exe"))
	app := w.Command(t.Context(), program)
	app.Env, app.Stderr = append(app.Env, "FYNE_THEME=light"), os.Stderr
	w.Check(app.Start())
	t.Cleanup(func() { _ = app.Wait() })
	defer saveScreenshot(w)

	var window uintptr
	w.Eventually("the window", func() bool {
		window, _, _ = user32.NewProc("FindWindowW").Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Kaiwu"))))
		return windows.IsWindowVisible(windows.HWND(window))
	})

	t.Log("a request comes and goes as a card")
	session.Begin(claudetest.Bash("touch approved"))
	request := session.Request(api.PermissionRequest)
	w.Eventually("the card", showsCard)
	session.Answer(request, api.Deny)
	session.Idle()
	w.Eventually("the card to go", func() bool { return !showsCard() })

	t.Log("what is typed in the window reaches Claude")
	typeLine(window, "来自 the window")
	w.Expect("来自 the window")
	session.Idle()
	session.Begin(claudetest.Write(w.Path("notes.txt"), "第一行"))
	session.Request(api.PermissionRequest)
	w.Eventually("the next card", showsCard)
}

func call(library *windows.LazyDLL, function string, args ...uintptr) uintptr {
	result, _, _ := library.NewProc(function).Call(args...)
	return result
}

func typeLine(window uintptr, line string) {
	const keyDown, keyUp, character, enterScanCode = 0x100, 0x101, 0x102, 0x1c << 16
	for _, unit := range utf16.Encode([]rune(line)) {
		call(user32, "PostMessageW", window, character, uintptr(unit), 0)
	}
	call(user32, "PostMessageW", window, keyDown, windows.VK_RETURN, enterScanCode)
	call(user32, "PostMessageW", window, keyUp, windows.VK_RETURN, enterScanCode|0xc000<<16)
}

func showsCard() bool {
	return bytes.Contains(screenshot().Pix, bytes.Repeat([]byte{waiting.R, waiting.G, waiting.B, waiting.A}, 100))
}

func screenshot() *image.RGBA {
	const copyPixels = 0xcc0020
	width, height := call(user32, "GetSystemMetrics", 0), call(user32, "GetSystemMetrics", 1)
	screen := call(user32, "GetDC", 0)
	defer call(user32, "ReleaseDC", 0, screen)
	memory, bitmap := call(gdi32, "CreateCompatibleDC", screen), call(gdi32, "CreateCompatibleBitmap", screen, width, height)
	defer call(gdi32, "DeleteObject", bitmap)
	defer call(gdi32, "DeleteDC", memory)
	call(gdi32, "SelectObject", memory, bitmap)
	call(gdi32, "BitBlt", memory, 0, 0, width, height, screen, 0, 0, copyPixels)

	picture := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	pixels := picture.Pix
	_, _, _ = gdi32.NewProc("GetBitmapBits").Call(bitmap, uintptr(len(pixels)), uintptr(unsafe.Pointer(&pixels[0])))
	for i := 0; i < len(pixels); i += 4 { // Windows has blue first, and no alpha
		pixels[i], pixels[i+2], pixels[i+3] = pixels[i+2], pixels[i], 0xff
	}
	return picture
}

func saveScreenshot(w *claudetest.World) {
	if path := os.Getenv(screenshotVariable); path != "" {
		var encoded bytes.Buffer
		w.Check(png.Encode(&encoded, screenshot()))
		w.WriteFile(path, encoded.String())
	}
}

package clipboard

import (
	"bufio"
	"bytes"
	"errors"
	"image/png"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/image/bmp"
)

// start runs a program until the test ends.
func start(t *testing.T, program *exec.Cmd) {
	t.Helper()
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = program.Wait() })
}

func startDisplay(t *testing.T) {
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "64x64x24", "-nolisten", "tcp", "-noreset")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) } // so that it removes its socket
	printed, _ := server.StdoutPipe()
	start(t, server)
	number, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

func owner(t *testing.T) uintptr {
	s, err := openSelection(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer s.conn.Close()
	return uintptr(s.owner)
}

// copyAs has xclip hold the clipboard. It sends anything over about 1 MiB in parts.
func copyAs(t *testing.T, kind string, content []byte) *exec.Cmd {
	t.Helper()
	before := owner(t)
	xclip := exec.CommandContext(t.Context(), "xclip", "-quiet", "-selection", "clipboard", "-target", kind)
	xclip.Stdin = bytes.NewReader(content)
	start(t, xclip)
	for began := time.Now(); owner(t) == before || owner(t) == 0; time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatal("xclip did not take the clipboard")
		}
	}
	return xclip
}

func TestImagesComeFromARealOwner(t *testing.T) {
	startDisplay(t)
	if file, err := Image(); file != nil || err != nil {
		t.Fatalf("an empty clipboard gave %d bytes and %v", len(file), err)
	}
	for kind, given := range map[string][]byte{"image/png": encoded(png.Encode, sample), "image/tiff": encoded(asTIFF, sample), "image/bmp": encoded(bmp.Encode, sample)} {
		copyAs(t, kind, given)
		file, err := Image()
		expectPNG(t, sample, file, err)
	}
	for kind, given := range map[string][]byte{"image/jpeg": encoded(asJPEG, sample), "image/gif": encoded(asGIF, sample), "image/png": encoded(png.Encode, noise(900))} {
		copyAs(t, kind, given)
		if file, err := Image(); err != nil || !bytes.Equal(file, given) {
			t.Errorf("%s: %d of %d bytes came, and %v", kind, len(file), len(given), err)
		}
		if text, err := Text(0); text != "" || err != nil {
			t.Errorf("%s was taken for the text %.20q: %v", kind, text, err)
		}
	}
}

func TestTextComesFromARealOwner(t *testing.T) {
	startDisplay(t)
	long := strings.Repeat("很长的一行\n", 100_000)
	for _, c := range []struct{ kind, given, want string }{
		{"UTF8_STRING", "中文 🙂", "中文 🙂"}, {"UTF8_STRING", long, long}, {"STRING", "caf\xe9", "café"},
	} {
		copyAs(t, c.kind, []byte(c.given))
		if text, err := Text(0); text != c.want || err != nil {
			t.Errorf("%.20q came as %.20q, in %d bytes: %v", c.want, text, len(text), err)
		}
		if file, err := Image(); file != nil || err != nil {
			t.Errorf("%.20q was taken for an image: %v", c.want, err)
		}
	}
	if _, err := Text(owner(t) + 1); !errors.Is(err, ErrAskToolkit) {
		t.Errorf("with another window of the owner's as its own, the caller got %v", err)
	}
}

func TestAnOwnerThatHangsIsGivenUpAndLeavesNothingBehind(t *testing.T) {
	startDisplay(t)
	xclip := copyAs(t, "image/png", encoded(png.Encode, sample))
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	if err := xclip.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	if _, err := Text(0); !Silent.Is(err) {
		t.Errorf("the text gave %v", err)
	}
	if _, err := within(100*time.Millisecond, readImage); !Silent.Is(err) {
		t.Errorf("the image gave %v", err)
	}
}

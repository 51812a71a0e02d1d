//go:build package && linux

package linux

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

const control, enter xproto.Keysym = 0xffe3, 0xff0d

// keyboard types at the X server itself, because xdotool would bring libraries into the system under test.
type keyboard struct {
	w    *claudetest.World
	conn *xgb.Conn
	root xproto.Window
}

func newKeyboard(t *testing.T, w *claudetest.World) keyboard {
	conn, err := xgb.NewConn()
	w.Check(err)
	t.Cleanup(conn.Close)
	w.Check(xtest.Init(conn))
	return keyboard{w, conn, xproto.Setup(conn).DefaultScreen(conn).Root}
}

// focusWindow gives the keys to the one window that is on the screen, if there is one yet.
func (k keyboard) focusWindow() bool {
	tree, err := xproto.QueryTree(k.conn, k.root).Reply()
	k.w.Check(err)
	return slices.ContainsFunc(tree.Children, func(window xproto.Window) bool { // the server refuses a hidden one
		return xproto.SetInputFocusChecked(k.conn, xproto.InputFocusParent, window, xproto.TimeCurrentTime).Check() == nil
	})
}

// press holds the keys down together, and lets them go.
func (k keyboard) press(keys ...xproto.Keysym) {
	setup := xproto.Setup(k.conn)
	layout, err := xproto.GetKeyboardMapping(k.conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode)).Reply()
	k.w.Check(err)
	for _, event := range []byte{xproto.KeyPress, xproto.KeyRelease} {
		for _, key := range keys {
			code := int(setup.MinKeycode) + slices.Index(layout.Keysyms, key)/int(layout.KeysymsPerKeycode)
			k.w.Check(xtest.FakeInputChecked(k.conn, event, byte(code), 0, k.root, 0, 0, 0).Check())
		}
	}
}

// test-in-debian.sh has put an image on the clipboard.
func TestDesktopAppPastesAnImageAndFindsEveryLibrary(t *testing.T) {
	w := claudetest.NewPlainWorld(t)
	w.Program, w.Runtime = "/usr/bin/kaiwu", api.SDK
	session := w.Start()
	loaderLog := filepath.Join(w.Root, "loader")
	app := w.Command(t.Context(), "/usr/bin/kaiwu-desktop")
	app.Env, app.Stderr = append(app.Env, "DISPLAY="+os.Getenv("DISPLAY"), "LD_DEBUG=libs", "LD_DEBUG_OUTPUT="+loaderLog), os.Stderr
	app.Env = append(app.Env, "GALLIUM_DRIVER=llvmpipe") // or Mesa would first look for a driver that only WSL has
	w.Background(app)
	keys := newKeyboard(t, w)
	w.Eventually("the window", keys.focusWindow)

	keys.press(control, 'v')
	w.Eventually("the image to be attached to the draft", func() bool {
		drafts, _ := os.ReadFile(filepath.Join(w.KaiwuHome().Data, "desktop-state.json"))
		return strings.Contains(string(drafts), "pasted-")
	})
	for _, key := range []xproto.Keysym{'s', 'e', 'e', enter} {
		keys.press(key)
	}
	if text, images := w.Take(1)[0], w.LastPrompt().Images; !strings.Contains(text, "see") || images != 1 {
		t.Errorf("the model got %q with %d images", text, images)
	}
	session.Idle()

	log := w.ReadFile(fmt.Sprint(loaderLog, ".", app.Process.Pid))
	sought := regexp.MustCompile(`find library=(\S+)`).FindAllStringSubmatch(log, -1)
	for _, library := range sought {
		if !regexp.MustCompile(`(?m)calling init: .*/` + regexp.QuoteMeta(library[1]) + `$`).MatchString(log) {
			t.Errorf("the app looked for %s, which is not installed", library[1])
		}
	}
	if !strings.Contains(log, "find library=libXcursor.so.1") {
		t.Errorf("the loader's log lacks what the app loads as it runs: it has %d libraries", len(sought))
	}
}

package screen

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"kaiwu/hosts/grid"
)

// capture is NAME.json, which goes with the output of `tmux capture-pane -e -p` in NAME.ansi.
type capture struct {
	Size   [2]int `json:"size"`
	Cursor [2]int `json:"cursor"`
	Note   string `json:"note,omitempty"`
	View   View   `json:"view"`

	name   string
	output []byte
}

func captures(t testing.TB) []capture {
	t.Helper()
	folders, _ := filepath.Glob("testdata/*")
	if len(folders) == 0 {
		t.Fatal("no captures")
	}
	var all []capture
	for _, folder := range folders {
		screens, _ := filepath.Glob(folder + "/*.ansi")
		files, _ := filepath.Glob(folder + "/*")
		if len(screens) == 0 || len(files) != 2*len(screens) {
			t.Fatalf("%s must hold pairs of NAME.ansi and NAME.json", folder)
		}
		for _, screen := range screens {
			all = append(all, load(t, strings.TrimSuffix(screen, ".ansi")))
		}
	}
	return all
}

func load(t testing.TB, path string) capture {
	t.Helper()
	c := capture{name: strings.TrimPrefix(filepath.ToSlash(path), "testdata/")}
	expectation, err := os.ReadFile(path + ".json")
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(expectation))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&c)
	}
	if err == nil {
		c.output, err = os.ReadFile(path + ".ansi")
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return c
}

func (c capture) grid(t testing.TB) grid.Grid {
	t.Helper()
	emulator := grid.NewEmulator(c.Size[0], c.Size[1])
	defer emulator.Close()
	lines := bytes.TrimSuffix(c.output, []byte("\n"))
	if _, err := emulator.Write(bytes.ReplaceAll(lines, []byte("\n"), []byte("\r\n"))); err != nil {
		t.Fatal(err)
	}
	g := emulator.Snapshot()
	g.CursorX, g.CursorY = c.Cursor[0], c.Cursor[1]
	return g
}

func TestCaptures(t *testing.T) {
	for _, c := range captures(t) {
		t.Run(c.name, func(t *testing.T) {
			g := c.grid(t)
			if view := Read(g); !reflect.DeepEqual(view, c.View) {
				got, _ := json.Marshal(view)
				want, _ := json.Marshal(c.View)
				t.Errorf("got  %s\nwant %s\n%s", got, want, g.Text())
			}
		})
	}
}

// While Claude draws, the cursor passes through every row.
func TestAStrayCursorFindsNoFreeBoxAndNoDialog(t *testing.T) {
	for _, c := range captures(t) {
		g := c.grid(t)
		free := func(v View) bool { return v.Box != nil && v.Box.Content != Draft && !v.Covered }
		for g.CursorY = range len(g.Lines) {
			for g.CursorX = range 5 {
				view := Read(g)
				if free(view) && g.CursorY != c.Cursor[1] && c.View.Box != nil || free(view) && c.View.Covered {
					t.Errorf("%s: a free box with the cursor at %d,%d", c.name, g.CursorX, g.CursorY)
				}
				if view.Dialog != nil && c.View.Dialog == nil {
					t.Errorf("%s: a dialog with the cursor at %d,%d", c.name, g.CursorX, g.CursorY)
				}
			}
		}
	}
}

func TestPoliciesFindTheirOptionsByLabel(t *testing.T) {
	for name, want := range map[string][5]int{
		"2.1.358/trust":               {1, 0, -1, -1, -1},
		"2.1.200/trust":               {0, 1, -1, -1, -1},
		"composed/resume-large":       {-1, -1, 0, 1, -1},
		"2.1.358/model-confirm":       {-1, -1, -1, -1, 0},
		"2.1.358/bypass-warning":      {-1, -1, -1, -1, -1},
		"2.1.358/question-like-trust": {-1, -1, -1, -1, -1},
	} {
		d := Read(load(t, "testdata/"+name).grid(t)).Dialog
		if got := [5]int{d.TrustYes(), d.TrustNo(), d.ResumeSummary(), d.ResumeFull(), d.ConfirmYes()}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range captures(f) {
		f.Add(c.output, uint8(c.Size[0]), uint8(c.Size[1]), uint8(c.Cursor[0]), uint8(c.Cursor[1]))
	}
	f.Fuzz(func(t *testing.T, output []byte, cols, rows, x, y uint8) {
		emulator := grid.NewEmulator(int(cols), int(rows))
		defer emulator.Close()
		_, _ = emulator.Write(bytes.ReplaceAll(bytes.TrimSuffix(output, []byte("\n")), []byte("\n"), []byte("\r\n")))
		g := emulator.Snapshot()
		g.CursorX, g.CursorY = int(x), int(y)

		view := Read(g)
		if b := view.Box; b != nil && b.Content != Draft && (*b != Box{Content: b.Content} || x != promptWidth) {
			t.Errorf("a box that is not a draft holds something: %+v", b)
		}
		if d := view.Dialog; d != nil && (!view.Covered || d.Focus < -1 || d.Focus >= len(d.Options)) {
			t.Errorf("inconsistent dialog: %+v", d)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	g := load(b, "testdata/2.1.358/queued-with-draft").grid(b)
	for b.Loop() {
		Read(g)
	}
}

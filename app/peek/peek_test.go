package peek

import (
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
)

type terminal struct {
	screen string
	err    error
	looks  int
}

func (t *terminal) OpenTerminal(string) {}

func (t *terminal) ReadScreen(_ string, read func(string, error)) {
	t.looks++
	read(t.screen, t.err)
}

func open(t *testing.T, screen string) (*uitest.User, *terminal) {
	user, shown := uitest.New(t), &terminal{screen: screen}
	user.Open(ui.Column(0))
	Open(user.Screen, shown, api.Session{ID: "s", Name: "api"})
	return user, shown
}

func TestChineseTakesTwoColumns(t *testing.T) {
	user, _ := open(t, "你好吗A\n⏵⏵⏵⏵⏵⏵B\n好好好C\n┌────éD")
	for _, letter := range []string{"B", "C", "D"} {
		if user.Find(letter).X != user.Find("A").X {
			t.Errorf("%s is at %v, and A at %v", letter, user.Find(letter), user.Find("A"))
		}
	}
}

func TestItLooksAtAGentlePaceAndNotOnceClosed(t *testing.T) {
	user, shown := open(t, "before")
	shown.screen = "after"
	user.Wait(pause / 2)
	user.See("before")
	user.Wait(pause / 2)
	user.See("after")

	shown.err = api.NotRunning.With(api.Args{Name: "api"})
	user.Wait(pause)
	user.See("after", user.Screen.Explain(shown.err)[:20])
	user.Press(fyne.KeyEscape)
	if user.Wait(10 * pause); shown.looks != 3 {
		t.Errorf("looked %d times", shown.looks)
	}
}

package text

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

func TestASpotShowsItsTipAndTakesAClickThatSlips(t *testing.T) {
	test.NewTempApp(t)
	taps, tips := 0, NewTips()
	list := NewList()
	list.Set([]Row{func(sheet *Sheet, _ float32) {
		sheet.Height = 50
		sheet.Spot(Spot{Rect: Rect{W: 50, H: 50}, Tip: "its name", Tap: func() { taps++ }})
	}})
	test.NewTempWindow(t, container.NewStack(list.Scroller, tips)).Resize(fyne.NewSize(300, 200))
	tipShows := func() bool { return len(tips.painter.objects) > 0 }

	for _, step := range []struct {
		x     float32
		shows bool
	}{{10, true}, {100, false}, {10, true}} {
		list.Scroller.MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(step.x, 10)}})
		if tipShows() != step.shows {
			t.Fatalf("with the pointer at %v, the tip shows: %v", step.x, tipShows())
		}
	}
	for _, moved := range []float32{3, 20} {
		list.Scroller.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(10+moved, 10)}, Dragged: fyne.NewDelta(moved, 0)})
		if list.Scroller.DragEnd(); taps != 1 || tipShows() {
			t.Fatalf("after a move of %v there were %d taps, and the tip shows: %v", moved, taps, tipShows())
		}
	}
}

// Package peek shows a session's terminal, read-only.
package peek

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"github.com/charmbracelet/x/ansi"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

const (
	// pause is the rest between two looks. A spinner changes the screen ten times a second, and drawing it is dear.
	pause            = 400 * time.Millisecond
	widest   float32 = 1100
	smallest float32 = 8
	// around is the height of the dialog without the screen.
	around float32 = 200
)

// Actions are what the peek can ask for. No method blocks; read is called on the UI thread.
type Actions interface {
	ReadScreen(session string, read func(screen string, err error))
	OpenTerminal(session string)
}

// substitutes stand in for Claude's signs that common fonts lack or draw as emoji.
var substitutes = strings.NewReplacer("⏵", "▸", "⏺", "●", "⏸", "‖", "⎿", "└", "✳", "✻", "\u00a0", " ")

type peek struct {
	screen  *ui.Screen
	actions Actions
	session string
	dialog  *ui.Dialog
	list    *text.Scroller
	problem *fyne.Container

	shown   string
	lines   []string
	columns int
}

// Open shows the screen in a dialog, and keeps it up to date until that is closed.
func Open(screen *ui.Screen, actions Actions, session api.Session) {
	p := &peek{screen: screen, actions: actions, session: session.ID, problem: ui.Column(0)}
	p.list = text.NewScroller(p.draw)
	p.list.Follows = true // the input box and dialogs are at the bottom
	back := ui.Fill(&text.Box{Fill: theme.Sunken, Stroke: theme.Border, Radius: theme.Radius})
	view := ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		height := max(p.list.HeightUpTo(size.Width, screen.Canvas.Size().Height-around), 4*theme.Margin)
		place(back, text.Rect{W: size.Width, H: height + 2*theme.Gap})
		place(p.list, text.Rect{Y: theme.Gap, W: size.Width, H: height})
		return height + 2*theme.Gap
	}, back, p.list)
	p.dialog = screen.Ask(ui.Question{
		Title: screen.SayWith("peek_title", api.Args{Name: session.Name}), Content: []fyne.CanvasObject{view, p.problem}, Width: widest,
		Cancel: screen.Say("close"), Confirm: screen.Say("open_terminal"),
		Do: func(done func(error)) {
			done(nil)
			actions.OpenTerminal(session.ID)
		},
	})
	p.look()
}

func (p *peek) look() {
	if p.dialog.Closed() {
		return
	}
	p.actions.ReadScreen(p.session, func(now string, err error) {
		if err != nil {
			now = p.screen.Explain(err)
		}
		if now != p.shown {
			p.show(now, err != nil)
		}
		p.screen.After(pause, p.look)
	})
}

func (p *peek) show(now string, failed bool) {
	p.shown, p.problem.Objects = now, nil
	if failed {
		p.problem.Add(ui.Paragraph(text.Quiet.In(theme.Danger).Of(now)))
	} else {
		p.lines, p.columns = strings.Split(strings.TrimRight(now, " \n"), "\n"), 1
		for _, line := range p.lines {
			p.columns = max(p.columns, ansi.StringWidth(line))
		}
		p.list.SetRows(1, 0)
	}
	p.dialog.Refresh()
}

func (p *peek) draw(_ int, width float32) *text.Sheet {
	width -= 2 * theme.Pad
	style := text.Code
	cell := func() float32 { return fyne.MeasureText("0", style.Size, fyne.TextStyle{Monospace: true}).Width }
	for style.Size > smallest && cell()*float32(p.columns) > width {
		style.Size--
	}
	sheet, step, height := &text.Sheet{}, cell(), style.Size+4
	for _, line := range p.lines {
		for _, run := range runs(line) {
			x := step * float32(run.column)
			if x < width {
				sheet.Line(text.Rect{X: theme.Pad + x, Y: sheet.Height, W: width - x + theme.Pad, H: height}, text.Left, style.Of(run.text))
			}
		}
		sheet.Height += height
	}
	return sheet
}

// run is text that starts in a column.
type run struct {
	column int
	text   string
}

// runs cuts a line around each character that may come from another font, whose widths are not the terminal's.
func runs(line string) (all []run) {
	for column, joins := 0, false; line != ""; {
		cluster, cells := ansi.FirstGraphemeCluster(line, ansi.GraphemeWidth)
		line = line[len(cluster):]
		cluster = substitutes.Replace(cluster)
		native := len(cluster) == 1 || (cluster >= "─" && cluster <= "▟") // ASCII, lines and blocks
		if native && joins {
			all[len(all)-1].text += cluster
		} else {
			all = append(all, run{column, cluster})
		}
		column, joins = column+cells, native
	}
	return all
}

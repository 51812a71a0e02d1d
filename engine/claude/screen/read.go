package screen

import (
	"strings"

	"kaiwu/hosts/grid"
)

// Read returns what a frame shows.
func Read(g grid.Grid) View {
	all := rowsOf(g)
	// Shown or hidden, the cursor is at the caret, wherever the layout puts the box.
	if f, found := frameAround(all, g.CursorY); found && g.CursorX >= promptWidth {
		if !f.leads(g) {
			return View{}
		}
		return f.view(g, all.colourless())
	}
	// With a box at the foot, the keys are in a search or the list of agents, and all above is conversation.
	if _, found := frameAround(all, all.last(row.rule)-1); found && all.last(row.prompted) >= 0 {
		return View{}
	}
	dialog := liveDialog(all, g)
	return View{Dialog: dialog, Covered: dialog != nil}
}

func (f frame) view(g grid.Grid, colourless bool) View {
	footer := readFooter(f.footer)
	view := View{
		Box:       f.box(g, footer.noDraft, colourless),
		Mode:      footer.mode,
		VimInsert: footer.vimInsert,
		Effort:    f.effort(g.Cols),
	}
	above, waiting := f.waiting(colourless)
	// Options under a border are a dialog, whatever the note under them says.
	if dialog := inactiveDialog(above, g.Cols); dialog != nil && (waiting || dialog.Options != nil) {
		view.Dialog = dialog
	}
	view.Covered = waiting || view.Dialog != nil || footer.help
	view.Queued = f.queued(colourless) ||
		(view.Box.Content == Empty || view.Box.Unclear != "") && strings.HasPrefix(f.inside[0].text, prompt+"Press up to ")
	return view
}

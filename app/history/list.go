package history

import (
	"path/filepath"
	"time"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const lineHeight float32 = 18

// listing is a conversation with its row in the list.
type listing struct {
	hit *api.Hit
	row int
}

// list shows the conversations or the hits by folder. The folder with the newest comes first.
func (v *View) list() {
	hits, skipped := v.results.Hits, v.results.Skipped
	if v.query == "" {
		hits, skipped = make([]api.Hit, len(v.all.Conversations)), v.all.Skipped
		for i, conversation := range v.all.Conversations {
			hits[i].Conversation = conversation
		}
	}
	var folders []string
	within := map[string][]*api.Hit{}
	for i, hit := range hits {
		if within[hit.Dir] == nil {
			folders = append(folders, hit.Dir)
		}
		within[hit.Dir] = append(within[hit.Dir], &hits[i])
	}
	var rows []text.Row
	v.order = nil
	for _, folder := range folders {
		rows = append(rows, v.folder(within[folder][0].Conversation))
		for _, hit := range within[folder] {
			v.order = append(v.order, listing{hit, len(rows)})
			rows = append(rows, func(sheet *text.Sheet, width float32) { v.hit(sheet, width, *hit) })
		}
	}
	switch {
	case v.problem != nil:
		rows = append(rows, ui.Note(v.screen.Explain(v.problem)))
	case v.query != "" && v.results.More:
		rows = append(rows, ui.Note(v.screen.SayWith("more_hits", api.Args{Count: len(hits)})))
	case v.query != "" && len(hits) == 0 && v.results.Progress.Complete():
		rows = append(rows, ui.Note(v.screen.Words.Text("cli.search.nothing")))
	case v.query == "" && len(hits) == 0 && v.listed:
		rows = append(rows, ui.Note(v.screen.Words.Text("cli.history.empty")))
	}
	for _, problem := range skipped {
		rows = append(rows, ui.Note(v.screen.Explain(&problem)))
	}
	v.rows.Set(rows)
}

func (v *View) folder(of api.Conversation) text.Row {
	return func(sheet *text.Sheet, width float32) {
		sheet.Height = theme.Pad + text.CopySize
		aside := text.Caption.In(theme.Faint).Of("  " + ui.ShortPath(filepath.Dir(of.Dir)))
		if of.DirMissing {
			aside = text.Caption.In(theme.Warning).Of("  " + v.screen.Words.Text("cli.history.folder_gone"))
		}
		sheet.Icon(text.Rect{X: theme.Wide, Y: theme.Pad, W: theme.IconSize, H: text.CopySize}, icons.Folder, theme.Faint)
		at := text.Rect{X: theme.Wide + ui.IconIndent, Y: theme.Pad, W: width - 2*theme.Wide - ui.IconIndent, H: text.CopySize}
		sheet.Line(at, text.Left, text.Style{Size: theme.Small, Bold: true, Color: theme.Muted}.Of(filepath.Base(of.Dir)), aside)
	}
}

func (v *View) hit(sheet *text.Sheet, width float32, hit api.Hit) {
	whole := text.Rect{X: theme.Gap, W: width - 2*theme.Gap, H: 2*lineHeight + theme.Gap}
	back := sheet.Box(text.Box{Rect: whole, Radius: theme.Radius})
	if hit.ID == v.reader.shown.ID {
		back.Fill = theme.Selected
	}
	sheet.Spot(text.Spot{Rect: whole, Chosen: back.Fill == theme.Selected, Tap: func() { v.readHit(hit) }})
	at := text.Rect{X: theme.Wide, Y: theme.Tight, W: width - 2*theme.Wide, H: lineHeight}
	sheet.Line(at, text.Left, text.Style{Size: theme.Control}.Of(hit.Title))
	at.Y += lineHeight
	sheet.Line(at, text.Left, text.Caption.In(theme.Faint).Of(when(hit.Updated)+"  "), standing(v.screen, hit.Conversation))
	sheet.Height = whole.H
	for _, match := range hit.Matches {
		top := sheet.Height
		sheet.Height = sheet.Paragraph(at.X+theme.Pad, top+2, at.W-theme.Pad, text.Left, marked(match)...) + 2
		sheet.Box(text.Box{Rect: text.Rect{X: at.X, Y: top + 3, W: 2, H: sheet.Height - top - 6}, Fill: theme.Border})
		sheet.Spot(text.Spot{Rect: text.Rect{X: whole.X, Y: top, W: whole.W, H: sheet.Height - top}, Tap: func() { v.read(hit.Conversation, match.Entry) }})
	}
	sheet.Height += 2
}

func marked(match api.Match) (spans []text.Span) {
	from := 0
	for _, mark := range match.Marks {
		if start := max(mark.Start, from); mark.End > start {
			word := text.Style{Size: theme.Small, Bold: true, Color: theme.Accent}.Of(match.Snippet[start:mark.End])
			spans, from = append(spans, text.Caption.Of(match.Snippet[from:start]), word), mark.End
		}
	}
	return append(spans, text.Caption.Of(match.Snippet[from:]))
}

func when(moment time.Time) string { return moment.Local().Format("2006-01-02 15:04") }

// elsewhere reports that a Claude which is not Kaiwu's has the conversation open.
func elsewhere(conversation api.Conversation) bool {
	return conversation.OpenIn != 0 && conversation.Session == ""
}

func standing(screen *ui.Screen, conversation api.Conversation) text.Span {
	switch {
	case elsewhere(conversation):
		return text.Caption.In(theme.Warning).Of(screen.Say("open_elsewhere"))
	case conversation.Session != "":
		return text.Caption.In(theme.Accent).Of(screen.Say("in_kaiwu"))
	}
	return text.Caption.Of("")
}

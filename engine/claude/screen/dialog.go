package screen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/engine/api"
	"kaiwu/hosts/grid"
	"kaiwu/internal/pattern"
)

var (
	keyHint      = pattern.Lazy(`(?i)(^|· |press )(esc|enter|tab|space|(ctrl|alt|opt|meta|cmd)\+\S+) to \w`)
	sessionOnly  = pattern.Lazy(`(^|· )s to |\bthis session only`)
	pickerEffort = pattern.Lazy(`(?i)^\S (\w+) effort\b`)
	secret       = pattern.Lazy(`\b(sk-)[\w.…-]{8,}|((?:API_KEY|AUTH_TOKEN)[:=]\s*)[\w.…-]{8,}`)
)

// liveDialog reads a dialog that has the keys:
//
//	────────────────────────
//	 Title
//	 text
//	 ❯ 1. Label   detail
//	   2. Label
//
//	 enter to confirm · esc to cancel
func liveDialog(all rows, g grid.Grid) *Dialog {
	body, bordered := underBorder(all)
	if !bordered {
		// The first-run screens have no border, and a tall dialog's is off the screen. A quoted
		// dialog does not have the cursor on its mark, and its hints are indented like any reply.
		_, foot := cutHints(all)
		marked := g.CursorX > 0 && g.CursorY < len(all) && all[g.CursorY].focused() && all[g.CursorY].indent == g.CursorX
		if !marked && (len(foot) == 0 || foot[0].indent != 1) {
			return nil
		}
		body = all[max(all.last(row.bold), all.last(row.reply)+1):]
	}
	body, foot := cutHints(body)
	hints := foot.joined()
	if len(body) == 0 {
		return nil
	}
	list := readList(body, body.last(row.focused), g.Cols)
	if hints == "" && list.options == nil && !body[0].bold() {
		return nil
	}
	return newDialog(body, list, hints, g.Cols)
}

// inactiveDialog reads the dialog that waits above a draft. It has no focus and no hints.
func inactiveDialog(above rows, cols int) *Dialog {
	body, bordered := underBorder(above)
	if !bordered || slices.ContainsFunc(body, func(r row) bool { return !r.blank() && r.indent == 0 && !r.divider() }) {
		return nil
	}
	return newDialog(body, readList(body, body.last(row.numbered), cols), "", cols)
}

func underBorder(all rows) (body rows, found bool) {
	top := all.last(row.border)
	// Before 2.1.358 a question has a rule above its last option.
	if top > 0 && top+1 < len(all) && all[top+1].numbered() {
		top = all[:top].last(row.border)
	}
	body = all[top+1:].trimmed()
	return body, top >= 0 && len(body) > 1 && !slices.ContainsFunc(body, row.reply)
}

// cutHints splits off the keys that are named at the foot. A short screen has no gap above them.
func cutHints(all rows) (body, hints rows) {
	all = all.trimmed()
	_, hints = all.lastParagraph()
	if slices.ContainsFunc(hints, row.focused) || slices.ContainsFunc(hints, row.numbered) {
		hints = hints[len(hints)-1:]
	}
	if !keyHint().MatchString(hints.joined()) || hints[0].focused() || hints[0].numbered() {
		return all, nil
	}
	return all[:len(all)-len(hints)].trimmed(), hints
}

func newDialog(body rows, list list, hints string, cols int) *Dialog {
	d := &Dialog{Options: list.options, Focus: list.focus, Hints: hints, Checklist: list.checklist, Scrolls: list.scrolls}
	d.SessionOnly = sessionOnly().MatchString(hints)
	head, tail := body[:list.from], body[list.to:]
	for len(head) > 0 && (head[0].divider() || head[0].blank()) {
		head = head[1:]
	}
	if len(head) > 0 {
		end := 1
		for end < len(head) && head[end].bold() && wraps(head[end-1].width(), head[end].body(), cols-head[0].indent) {
			end++
		}
		d.Title, _, _ = strings.Cut(head[:end].joined(), "   ") // a counter may stand at the right edge
		d.Text = prose(head[end:])
	}
	_, asked := head.lastParagraph()
	d.Kind = kindOf(d, asked.joined(), list.numbered)

	switch d.Kind {
	case Question:
		if len(d.Options) > 0 {
			d.Title, d.Text = asked.joined(), ""
		}
	case Permission:
		d.Reason = reasonIn(head)
	case ModelPicker:
		for _, r := range tail {
			d.Effort = cmp.Or(d.Effort, effortIn(pickerEffort().FindStringSubmatch(r.body())))
		}
	case EffortPicker:
		d.Effort, d.Text = slider(body), ""
	default:
	}
	d.Title, d.Text = mask(d.Title), mask(d.Text)
	for i, option := range d.Options {
		d.Options[i].Label, d.Options[i].Detail = mask(option.Label), mask(option.Detail)
	}
	return d
}

// kindOf tries first the dialogs whose words the model chooses, so that none of them passes for one that a policy answers.
func kindOf(d *Dialog, asked string, numbered bool) DialogKind {
	title := strings.ToLower(d.Title)
	offers := func(words string) bool {
		return slices.ContainsFunc(d.Options, func(option Option) bool { return strings.Contains(option.Label, words) })
	}
	switch {
	case title == "ask", strings.HasPrefix(title, "ask ·"), strings.HasPrefix(title, "ask  "),
		strings.ContainsAny(title, "☐☒"), offers("Type something"), offers("Chat about this"):
		return Question
	case strings.HasPrefix(title, "ready to code"), strings.HasPrefix(title, "exit plan mode"), offers("what to change"):
		return Plan
	case strings.Contains(d.Hints, " to amend"),
		numbered && strings.Contains(asked, "Do you want to ") && !strings.Contains(title, "api key"):
		return Permission
	case namesTrust(title), len(d.Options) == 2 && (namesTrust(d.Options[0].Label) || namesTrust(d.Options[1].Label)):
		return Trust
	case offers("Resume") && d.onlyOption("summary") >= 0 && d.onlyOption("full") >= 0:
		return Resume
	case strings.HasPrefix(title, "switch model"), strings.HasPrefix(title, "change effort"):
		return Confirm
	case title == "select model":
		return ModelPicker
	case title == "effort":
		return EffortPicker
	}
	return Other
}

func namesTrust(text string) bool {
	return hasWord(text, "trust") && (hasWord(text, "folder") || hasWord(text, "workspace") || hasWord(text, "repository"))
}

// slider returns the level under the mark:
//
//	───────────▲──────────────
//	low     medium     high
func slider(body rows) api.Effort {
	y := body.last(func(r row) bool { return strings.Contains(r.text, "▲") })
	if y < 0 || y+1 == len(body) {
		return ""
	}
	before, _, _ := strings.Cut(body[y].text, "▲")
	labels, x := body[y+1].text, ansi.StringWidth(before)
	if x >= len(labels) || labels[x] == ' ' {
		return ""
	}
	word, _, _ := strings.Cut(labels[strings.LastIndexByte(labels[:x], ' ')+1:], " ")
	return effortNamed(word)
}

// prose returns the rows without their common indent, dividers and repeated gaps.
func prose(all rows) string {
	margin := -1
	for _, r := range all {
		if !r.blank() && !r.divider() && (margin < 0 || r.indent < margin) {
			margin = r.indent
		}
	}
	var lines []string
	for _, r := range all {
		if !r.blank() && !r.divider() {
			lines = append(lines, r.text[margin:])
		} else if len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, "")
		}
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func mask(text string) string { return secret().ReplaceAllString(text, "$1$2••••") }

// Package markdown sets GitHub Markdown on a sheet. Fyne 2.7's own changes the text:
// it splits snake_case names, drops anything in angle brackets and flattens tables.
package markdown

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	source "github.com/yuin/goldmark/text"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

const (
	blockGap   float32 = 10
	listIndent float32 = 24
	// narrowest stops the indenting of ever deeper lists and quotes.
	narrowest float32 = 160
)

var parser = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.NewCJK())).Parser()

// Document is Markdown to be set.
type Document struct {
	Source string
	Style  text.Style
	// Highlighter colours code blocks; without one they are plain.
	Highlighter *Highlighter
	// Photos shows local images; without it they are links.
	Photos *Photos
	// Unfinished leaves a code block at the very end plain, because more of it is coming.
	Unfinished bool
}

// Set lays the document out on sheet and returns where it ends.
func (d Document) Set(sheet *text.Sheet, x, y, width float32) (bottom float32) {
	s := setter{Document: d, sheet: sheet, source: []byte(d.Source)}
	return s.children(parser.Parse(source.NewReader(s.source)), column{x, width, d.Style}, y, blockGap)
}

type setter struct {
	Document
	sheet  *text.Sheet
	source []byte
}

// column is where blocks go, and the style that they inherit.
type column struct {
	x, width float32
	style    text.Style
}

func (c column) indented(by float32) column {
	if c.width-by >= narrowest {
		c.x, c.width = c.x+by, c.width-by
	}
	return c
}

func (s setter) children(parent ast.Node, in column, y, gap float32) float32 {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if child != parent.FirstChild() {
			y += gap
		}
		y = s.block(child, in, y)
	}
	return y
}

func (s setter) block(node ast.Node, in column, y float32) float32 {
	switch node := node.(type) {
	case *ast.Heading:
		in.style.Bold, in.style.Size = true, [...]float32{theme.Display, theme.Title, theme.Body}[min(node.Level, 3)-1]
		if node.PreviousSibling() != nil {
			y += theme.Tight
		}
	case *ast.ThematicBreak:
		s.sheet.Box(text.Box{Rect: text.Rect{X: in.x, Y: y + theme.Tight, W: in.width, H: 1}, Fill: theme.Border})
		return y + theme.Gap
	case *ast.Blockquote:
		bar := s.sheet.Box(text.Box{Rect: text.Rect{X: in.x, Y: y, W: 3}, Fill: theme.Border})
		in.style.Color = theme.Muted
		bar.H = s.children(node, in.indented(theme.Wide), y, blockGap) - y
		return y + bar.H
	case *ast.List:
		return s.list(node, in, y)
	case *ast.FencedCodeBlock:
		return s.code(node, string(node.Language(s.source)), in, y)
	case *ast.CodeBlock:
		return s.code(node, "", in, y)
	case *ast.HTMLBlock:
		html := node.Lines().Value(s.source)
		if node.HasClosure() {
			html = append(html, node.ClosureLine.Value(s.source)...)
		}
		return s.sheet.Paragraph(in.x, y, in.width, text.Left, in.style.Of(string(html)))
	case *gfm.Table:
		return s.table(node, in, y)
	}
	return s.paragraph(node, in, y)
}

// paragraph sets text, and each local image in it on a line of its own.
func (s setter) paragraph(parent ast.Node, in column, y float32) float32 {
	top, from := y, parent.FirstChild()
	setUpTo := func(end ast.Node) {
		spans := s.spansOf(from, end, in.style)
		if len(spans) > 0 && y > top {
			spans[0].Text = strings.TrimLeft(spans[0].Text, " \n")
		}
		if len(spans) > 1 || (len(spans) == 1 && spans[0].Text != "") {
			y = s.sheet.Paragraph(in.x, y, in.width, text.Left, spans...) + theme.Tight
		}
	}
	for node := from; node != nil && s.Photos != nil; node = node.NextSibling() {
		if image, ok := node.(*ast.Image); ok && isLocal(string(image.Destination)) {
			setUpTo(node)
			var caption string
			for _, span := range s.spans(image, in.style) {
				caption += span.Text
			}
			y, from = s.Photos.Set(s.sheet, in.x, y, in.width, string(image.Destination), caption)+theme.Tight, node.NextSibling()
		}
	}
	setUpTo(nil)
	return max(top, y-theme.Tight)
}

func (s setter) list(list *ast.List, in column, y float32) float32 {
	gap, indent := blockGap, listIndent
	if list.IsTight {
		gap = theme.Tight
	}
	if list.IsOrdered() {
		indent = max(indent, text.Width(in.style.Of(strconv.Itoa(list.Start+list.ChildCount()-1)+"."))+theme.Gap)
	}
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := text.Rect{X: in.x, Y: y, W: indent - theme.Gap, H: in.style.LineHeight()}
		switch task := taskOf(item); {
		case task != nil && task.IsChecked:
			s.sheet.Icon(marker, icons.BoxOn, theme.Accent)
		case task != nil:
			s.sheet.Icon(marker, icons.Box, theme.Faint)
		case list.IsOrdered():
			s.sheet.Line(marker, text.Right, in.style.In(theme.Muted).Of(strconv.Itoa(number)+"."))
		default:
			s.sheet.Line(marker, text.Center, in.style.In(theme.Muted).Of("•"))
		}
		y = max(s.children(item, in.indented(indent), y, gap), y+marker.H) + gap
		number++
	}
	return y - gap
}

func taskOf(item ast.Node) *gfm.TaskCheckBox {
	if item.FirstChild() == nil {
		return nil
	}
	task, _ := item.FirstChild().FirstChild().(*gfm.TaskCheckBox)
	return task
}

func (s setter) code(node ast.Node, language string, in column, y float32) float32 {
	lines := node.Lines()
	code := strings.TrimSuffix(string(lines.Value(s.source)), "\n")
	if s.Unfinished && lines.Len() > 0 && lines.At(lines.Len()-1).Stop >= len(s.source) && language != diffLanguage {
		language = ""
	}
	return CodeBlock{Code: code, Language: language, Highlighter: s.Highlighter}.Set(s.sheet, in.x, y, in.width)
}

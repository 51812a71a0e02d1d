package markdown

import (
	"bufio"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	markup "github.com/yuin/goldmark/renderer/html"

	"kaiwu/app/text"
	"kaiwu/app/theme"
)

// spans returns the text within a block.
func (s setter) spans(parent ast.Node, style text.Style) []text.Span {
	return s.spansOf(parent.FirstChild(), nil, style)
}

func (s setter) spansOf(first, end ast.Node, style text.Style) []text.Span {
	var spans []text.Span
	for node := first; node != end; node = node.NextSibling() {
		for _, span := range s.inline(node, style) {
			if last := len(spans) - 1; last >= 0 && spans[last].Style == span.Style {
				spans[last].Text += span.Text
			} else {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func (s setter) inline(node ast.Node, style text.Style) []text.Span {
	switch node := node.(type) {
	case *ast.Text:
		value := string(node.Value(s.source))
		if node.IsRaw() {
			value = strings.ReplaceAll(value, "\n", " ")
		} else if strings.ContainsAny(value, `\&`) {
			value = unescape(value)
		}
		if node.SoftLineBreak() || node.HardLineBreak() { // as in Claude's own terminal, a new line stays one
			value += "\n"
		}
		return []text.Span{style.Of(value)}
	case *ast.String:
		return []text.Span{style.Of(string(node.Value))}
	case *ast.RawHTML:
		tag := string(node.Segments.Value(s.source))
		if strings.Trim(tag, "</> ") == "br" {
			tag = "\n"
		}
		return []text.Span{style.Of(tag)}
	case *ast.AutoLink:
		address := string(node.URL(s.source))
		if node.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(address, "mailto:") {
			address = "mailto:" + address
		}
		return []text.Span{linked(style, address).Of(string(node.Label(s.source)))}
	case *ast.Link:
		return s.link(node, string(node.Destination), style)
	case *ast.Image:
		return s.link(node, string(node.Destination), style)
	case *ast.CodeSpan:
		style.Mono, style.Chip, style.Size = true, true, theme.Code
	case *ast.Emphasis:
		style.Bold, style.Italic = style.Bold || node.Level == 2, style.Italic || node.Level == 1
	case *gfm.Strikethrough:
		style.Strike = true
	}
	return s.spans(node, style)
}

// link spells out an address that a click will not open, so that it is not lost.
func (s setter) link(node ast.Node, address string, style text.Style) []text.Span {
	if address = unescape(address); strings.HasPrefix(address, "data:") {
		address = "data:…"
	}
	spans := s.spans(node, linked(style, address))
	switch {
	case len(spans) == 0:
		return []text.Span{linked(style, address).Of(address)}
	case !text.Opens(address) && address != "" && spans[0].Text != address:
		return append(spans, style.In(theme.Muted).Of(" ("+address+")"))
	}
	return spans
}

func linked(style text.Style, address string) text.Style {
	if text.Opens(address) {
		style.Link, style.Color = address, theme.Accent
	}
	return style
}

// unescape resolves backslashes and entities, which goldmark does only on the way to HTML.
func unescape(value string) string {
	var escaped strings.Builder
	buffer := bufio.NewWriterSize(&escaped, len(value))
	markup.DefaultWriter.Write(buffer, []byte(value))
	_ = buffer.Flush() // a Builder does not fail
	return html.UnescapeString(escaped.String())
}

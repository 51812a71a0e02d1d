package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kaiwu/engine/api"
)

// document is a settings file without mistakes. It knows where everything stands, so that an edit touches nothing else.
type document struct {
	path    string
	text    string
	hadBOM  bool
	entries []entry
	headers []header
}

// entry is one `key = value`. The numbers are offsets into the text.
type entry struct {
	name, value            string
	start, valueStart, end int
	// table is the header that the entry stands under, with a trailing dot; empty above the first one.
	table string
}

// header is one `[table]`.
type header struct {
	table string
	start int
}

// readText returns a file as UTF-8, and whether it began with a byte order mark.
func readText(path string) (text []byte, hadBOM bool, err error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, false, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, !bytes.Equal(text, raw), err
}

// readDocument returns an empty document along with any error.
func readDocument(path string) (document, error) {
	text, hadBOM, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return document{path: path}, nil
	} else if err != nil {
		return document{}, Unreadable.With(api.Args{Path: path, Detail: cause(err)})
	}
	doc := document{path: path, text: string(text), hadBOM: hadBOM}
	if err := doc.parse(); err != nil {
		return document{}, err
	}
	return doc, nil
}

// cause leaves out the path, which every message names already.
func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return err.Error()
}

func (d *document) parse() error {
	// TOML has only lower-case booleans. Lowering the others moves no offset.
	booleans := regexp.MustCompile(`(?im)^[ \t]*[\w.]+[ \t]*=[ \t]*(true|false)\b`)
	source := booleans.ReplaceAllFunc([]byte(d.text), bytes.ToLower)

	if err := toml.Unmarshal(source, &struct{}{}); err != nil {
		return d.syntaxMistake(err)
	}
	var parser unstable.Parser
	parser.Reset(source)
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			if err := d.add(node, table, table); err != nil {
				return err
			}
			continue
		}
		name, start := dottedKey(node)
		table = name + "."
		d.headers = append(d.headers, header{table, start})
	}
	return nil
}

// syntaxMistake names a character that only looks like a space, a quote or a sign, as an input method or a web page gives them.
// The parser reports just its first byte.
func (d *document) syntaxMistake(err error) error {
	args := api.Args{Path: d.path, Line: 1, Detail: strings.TrimPrefix(err.Error(), "toml: ")}
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return FileSyntax.With(args)
	}
	row, column := located.Position()
	args.Line = row
	if lines := strings.Split(d.text, "\n"); row <= len(lines) && column <= len(lines[row-1]) {
		if r, size := utf8.DecodeRuneInString(lines[row-1][column-1:]); size > 1 {
			args.Detail = fmt.Sprintf("unexpected character %U '%c'", r, r)
		}
	}
	return FileSyntax.With(args)
}

func (d *document) add(node *unstable.Node, table, prefix string) error {
	name, start := dottedKey(node)
	name = prefix + name
	value := node.Value()
	key, known := findKey(name)
	if !known && value.Kind == unstable.InlineTable {
		for members := value.Children(); members.Next(); {
			if err := d.add(members.Node(), table, name+"."); err != nil {
				return err
			}
		}
		return nil
	}
	if !known {
		return d.mistake(start, FileUnknownKey, api.Args{Name: name, Choices: keyNames()})
	}
	if _, repeated := d.find(name); repeated {
		return d.mistake(start, FileRepeatsKey, api.Args{Name: name})
	}
	end := int(node.Raw.Offset + node.Raw.Length)
	_, written, _ := strings.Cut(d.text[start:end], "=")
	written = strings.TrimSpace(written)
	cleaned, allowed := key.check(string(value.Data))
	compound := value.Kind == unstable.Array || value.Kind == unstable.InlineTable
	if !allowed || compound || (!key.bare && value.Kind != unstable.String) {
		return d.mistake(start, key.refusedInFile, key.refusal(written))
	}
	d.entries = append(d.entries, entry{name, cleaned, start, end - len(written), end, table})
	return nil
}

func dottedKey(node *unstable.Node) (name string, start int) {
	var parts []string
	for key := node.Key(); key.Next(); {
		if parts == nil {
			start = int(key.Node().Raw.Offset)
		}
		parts = append(parts, foldName(string(key.Node().Data)))
	}
	return strings.Join(parts, "."), start
}

func (d document) mistake(offset int, code api.Code, args api.Args) error {
	args.Path, args.Line = d.path, 1+strings.Count(d.text[:offset], "\n")
	return code.With(args)
}

func (d document) find(name string) (entry, bool) {
	for _, entry := range d.entries {
		if entry.name == name {
			return entry, true
		}
	}
	return entry{}, false
}

// value returns what is in force for key.
func (d document) value(key key) string {
	entry, _ := d.find(key.name)
	if entry.value == "" && len(key.choices) > 0 && !key.optional {
		return key.choices[0]
	}
	return entry.value
}

func (d document) list() []api.Setting {
	list := make([]api.Setting, len(keys))
	for i, key := range keys {
		list[i] = api.Setting{Key: key.name, Value: d.value(key), Choices: key.choices}
	}
	return list
}

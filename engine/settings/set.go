package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"kaiwu/engine/api"
)

// editing keeps two changes at once from losing one of them.
var editing sync.Mutex

// Set changes one key in the file at path and leaves the rest as the user wrote it.
// An empty value unsets the key. A file with a mistake is not touched.
func Set(path, name, value string) error {
	key, known := findKey(name)
	if !known {
		return unknownKey(name)
	}
	cleaned, allowed := key.check(value)
	if !allowed {
		return key.refused.With(key.refusal(value))
	}

	editing.Lock()
	defer editing.Unlock()
	doc, err := readDocument(path)
	if err != nil {
		return err
	}
	edited := document{path: path, text: doc.with(key, cleaned)}
	if edited.text == doc.text {
		return nil
	}
	if edited.parse() != nil { // an inline table can be read, but not extended
		return EditByHand.With(api.Args{Path: path, Name: key.name})
	}
	if doc.hadBOM {
		edited.text = "\uFEFF" + edited.text
	}
	if err := ReplaceFile(path, edited.text); err != nil {
		return Unwritable.With(api.Args{Path: path, Detail: cause(err)})
	}
	return nil
}

// with returns the text with key set to value.
func (d document) with(key key, value string) string {
	entry, present := d.find(key.name)
	switch {
	case value == "" && present:
		return d.without(entry)
	case value == "":
		return d.text
	case present:
		return d.text[:entry.valueStart] + key.literal(value) + d.text[entry.end:]
	}
	return d.withNew(key.name, key.literal(value))
}

// without keeps a comment that shares the entry's line.
func (d document) without(e entry) string {
	start, end := d.lineStart(e.start), d.lineEnd(e.end)
	if strings.TrimSpace(d.text[start:e.start]+d.text[e.end:end]) == "" {
		return d.text[:start] + d.text[end:]
	}
	return d.text[:e.start] + strings.TrimLeft(d.text[e.end:], " \t")
}

// withNew puts a key after the others of its table, written in the same way.
func (d document) withNew(name, literal string) string {
	table := tableOf(name)
	line := func(under string) string { return strings.TrimPrefix(name, under) + " = " + literal + "\n" }
	for i := len(d.entries) - 1; i >= 0; i-- {
		if sibling := d.entries[i]; tableOf(sibling.name) == table {
			indent := d.text[d.lineStart(sibling.start):sibling.start]
			return d.insert(d.lineEnd(sibling.end), indent+line(sibling.table))
		}
	}
	for _, header := range d.headers {
		if header.table == table {
			return d.insert(d.lineEnd(header.start), line(table))
		}
	}
	switch {
	case table != "" && d.text == "":
		return "[" + strings.TrimSuffix(table, ".") + "]\n" + line(table)
	case table != "":
		return d.insert(len(d.text), "\n["+strings.TrimSuffix(table, ".")+"]\n"+line(table))
	case len(d.headers) == 0:
		return d.insert(len(d.text), line(""))
	}
	// A key without a table must stand above the first header, and above the comment on that header.
	at := d.lineStart(d.headers[0].start)
	for at > 0 && strings.HasPrefix(strings.TrimSpace(d.text[d.lineStart(at-1):at]), "#") {
		at = d.lineStart(at - 1)
	}
	return d.insert(at, line("")+"\n")
}

func tableOf(name string) string { return name[:strings.LastIndex(name, ".")+1] }

func (d document) insert(at int, lines string) string {
	if at > 0 && d.text[at-1] != '\n' {
		lines = "\n" + lines
	}
	if strings.Contains(d.text, "\r\n") {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return d.text[:at] + lines + d.text[at:]
}

func (d document) lineStart(offset int) int { return strings.LastIndex(d.text[:offset], "\n") + 1 }

// lineEnd returns the offset after the line break.
func (d document) lineEnd(offset int) int {
	_, rest, _ := strings.Cut(d.text[offset:], "\n")
	return len(d.text) - len(rest)
}

func (k key) literal(value string) string {
	if k.bare {
		return value
	}
	line, _ := toml.Marshal(struct{ V string }{value}) // a string always encodes
	return strings.TrimSpace(strings.TrimPrefix(string(line), "V = "))
}

// ReplaceFile writes all of text or nothing. A link stays a link, as people keep settings among their dotfiles.
func ReplaceFile(path, text string) error {
	path = linkTarget(path)
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return fs.ErrPermission
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".settings-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(text)
	for _, failure := range []error{err, draft.Chmod(mode), draft.Sync(), draft.Close()} {
		if failure != nil {
			return failure
		}
	}
	return os.Rename(draft.Name(), path)
}

// linkTarget also follows a link to a file that does not exist yet.
func linkTarget(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	target, notLink := os.Readlink(path)
	if notLink != nil || !errors.Is(err, fs.ErrNotExist) {
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(linkTarget(filepath.Dir(path)), target)
	}
	return linkTarget(target)
}

// Package assets holds what is built into the executables: message catalogues and icons.
package assets

import (
	"embed"
	"io/fs"
	"sync"

	"github.com/jeandeaual/go-locale"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"

	"kaiwu/engine/api"
)

// Files are named PART.LANGUAGE.toml.
//
//go:embed locales/*.toml
var locales embed.FS

// Catalog puts messages into one language.
type Catalog struct {
	localizer func() *i18n.Localizer
}

// Open returns the catalogue for a value of the language setting: "en", "zh-CN", or else the system's.
// Neither setting nor any file is read until a message is needed; most commands print none.
func Open(setting func() string) *Catalog {
	return &Catalog{localizer: sync.OnceValue(func() *i18n.Localizer { return load(choose(setting())) })}
}

// Preload reads the messages now, for a caller that has time to spare before it needs the first.
func (c *Catalog) Preload() { c.localizer() }

func choose(setting string) string {
	if setting != "en" && setting != "zh-CN" {
		setting, _ = locale.GetLanguage()
	}
	if base, _ := language.Make(setting).Base(); base.String() == "zh" {
		return "zh-CN"
	}
	return "en"
}

func load(tag string) *i18n.Localizer {
	bundle := i18n.NewBundle(language.Make(tag))
	bundle.RegisterUnmarshalFunc("toml", toml.Unmarshal)
	files, _ := fs.Glob(locales, "locales/*."+tag+".toml")
	for _, file := range files {
		if _, err := bundle.LoadMessageFileFS(locales, file); err != nil {
			panic(err) // the files are built in, and tested
		}
	}
	return i18n.NewLocalizer(bundle, tag)
}

// Text returns a message that has no arguments.
func (c *Catalog) Text(id string) string { return c.Format(id, api.Args{}) }

// Format returns a message. An id from a newer engine comes back as it is, with its detail.
func (c *Catalog) Format(id string, args api.Args) string {
	text, _ := c.localizer().Localize(&i18n.LocalizeConfig{MessageID: id, TemplateData: args, PluralCount: args.Count})
	if text == "" && args.Detail != "" {
		return id + ": " + args.Detail
	} else if text == "" {
		return id
	}
	return text
}

// Error puts any error into words.
func (c *Catalog) Error(err error) string {
	problem := api.AsProblem(err)
	return c.Format(string(problem.Code), problem.Args)
}

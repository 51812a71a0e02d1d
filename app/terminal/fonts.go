package terminal

import (
	"bytes"
	"io"
	"log"
	"sync"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
)

// Fyne keeps its faces to itself, so these are loaded a second time, each when it is first needed.
var (
	fixedFace = builtIn(fynetheme.DefaultTextMonospaceFont)
	emojiFace = builtIn(fynetheme.DefaultEmojiFont)

	systemFaces = sync.OnceValue(func() *fontscan.FontMap {
		faces := fontscan.NewFontMap(log.New(io.Discard, "", 0))
		_ = faces.UseSystemFonts("") // without them, a character that is not built in shows as missing
		// Without a preference, Chinese may be drawn in the Japanese forms of a font that has both.
		faces.SetQuery(fontscan.Query{Families: []string{fontscan.Monospace, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC"}})
		return faces
	})
)

func builtIn(resource func() fyne.Resource) func() *font.Face {
	return sync.OnceValue(func() *font.Face {
		face, err := font.ParseTTF(bytes.NewReader(resource().Content()))
		if err != nil {
			panic(err) // it is built in, and tested
		}
		return face
	})
}

// faceFor returns a face that has the character, or else the fixed one, which draws it as missing.
// A terminal gives an emoji two cells. In one cell, the same sign is a plain one.
func faceFor(character rune, wide bool) *font.Face {
	system := func() *font.Face { return systemFaces().ResolveFace(character) }
	faces := []func() *font.Face{fixedFace, system, emojiFace}
	if wide && language.LookupScript(character) == language.Common {
		faces = []func() *font.Face{emojiFace, system, fixedFace}
	}
	for _, load := range faces {
		if face := load(); face != nil {
			if _, has := face.NominalGlyph(character); has {
				return face
			}
		}
	}
	return fixedFace()
}

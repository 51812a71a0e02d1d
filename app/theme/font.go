package theme

import (
	"encoding/binary"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// Font implements fyne.Theme. Chinese comes from the system's fonts.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return monospace()
	}
	return fynetheme.DefaultTheme().Font(style)
}

// monospace is Fyne's own face with more room below the baseline. Fyne 2.7 cuts text off at the
// font's descent and rounds against it, which at our sizes turns every underscore into a space.
var monospace = sync.OnceValue(func() fyne.Resource {
	const firstTable, tableRecord, deeper = 12, 16, 180 // the last in 2048ths of the size
	descenderAt := map[string]uint32{"hhea": 6, "OS/2": 70}

	font := slices.Clone(fynetheme.DefaultTextMonospaceFont().Content())
	for i := range int(binary.BigEndian.Uint16(font[4:])) {
		record := font[firstTable+i*tableRecord:]
		if offset, ok := descenderAt[string(record[:4])]; ok {
			descender := font[binary.BigEndian.Uint32(record[8:])+offset:]
			binary.BigEndian.PutUint16(descender, binary.BigEndian.Uint16(descender)-deeper)
		}
	}
	return fyne.NewStaticResource("monospace.ttf", font)
})

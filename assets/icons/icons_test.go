package icons

import (
	"image/color"
	"io/fs"
	"strings"
	"testing"
)

func inkShare(icon Icon, pixels int) float64 {
	drawn, ink := icon.Draw(pixels, color.NRGBA{A: 0xff}), 0.0
	for i := range pixels * pixels {
		_, _, _, alpha := drawn.At(i%pixels, i/pixels).RGBA()
		ink += float64(alpha) / 0xffff
	}
	return ink / float64(pixels*pixels)
}

func TestEveryIconHasTheSameWeightOnADenseScreen(t *testing.T) {
	names, _ := fs.Glob(files, "*.svg")
	for _, name := range names {
		icon := Icon(strings.TrimSuffix(name, ".svg"))
		if plain, dense := inkShare(icon, 16), inkShare(icon, 48); plain < 0.03 || dense < plain*0.8 || dense > plain*1.25 {
			t.Errorf("%s covers %.2f of 16 pixels and %.2f of 48", icon, plain, dense)
		}
	}
}

package clipboard

import (
	"bytes"
	"image"
	"image/draw"
	_ "image/gif" // the formats that clipboards hold
	_ "image/jpeg"
	"image/png"
	"slices"

	_ "github.com/jsummers/gobmp" // x/image/bmp lacks 16-bit pixels, most colour masks and run lengths
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"kaiwu/engine/api"
)

var takenByClaude = []string{"png", "jpeg", "gif", "webp"}

var errTooLarge = TooLarge.With(api.Args{Limit: api.MaxImageBytes >> 10, Count: api.MaxImagePixels})

// attachable returns an image file as it is if Claude takes its format, and otherwise as a PNG.
func attachable(file []byte) ([]byte, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, Damaged.Because(err)
	}
	if max(size.Width, size.Height) > api.MaxImagePixels { // before any memory is set aside for it
		return nil, errTooLarge
	}
	if !slices.Contains(takenByClaude, format) {
		if file, err = toPNG(file); err != nil {
			return nil, Damaged.Because(err)
		}
	}
	if len(file) > api.MaxImageBytes {
		return nil, errTooLarge
	}
	return file, nil
}

func toPNG(file []byte) ([]byte, error) {
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	picture, plain := decoded.(*image.NRGBA)
	if !plain { // sixteen bits a colour would only make the file larger
		picture = image.NewNRGBA(decoded.Bounds())
		draw.Draw(picture, picture.Rect, decoded, picture.Rect.Min, draw.Src)
	}
	showIfInvisible(picture)
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	return encoded.Bytes(), err
}

// showIfInvisible mends a screenshot whose maker declared an alpha channel and left it empty.
func showIfInvisible(picture *image.NRGBA) {
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		if picture.Pix[alpha] != 0 {
			return
		}
	}
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		picture.Pix[alpha] = 0xff
	}
}

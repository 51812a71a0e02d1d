package clipboard

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"kaiwu/assets"
)

var (
	red, green  = color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 255, A: 255}
	blue, white = color.NRGBA{B: 255, A: 255}, color.NRGBA{255, 255, 255, 255}
)

// square is a picture of four pixels, given row by row from the top.
func square(colours ...color.NRGBA) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	for i, colour := range colours {
		picture.Set(i%2, i/2, colour)
	}
	return picture
}

var sample = square(red, green, blue, white)

// noise is a picture that cannot be compressed.
func noise(side int) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	return picture
}

func asTIFF(w io.Writer, picture image.Image) error { return tiff.Encode(w, picture, nil) }
func asJPEG(w io.Writer, picture image.Image) error { return jpeg.Encode(w, picture, nil) }
func asGIF(w io.Writer, picture image.Image) error  { return gif.Encode(w, picture, nil) }

func encoded(as func(io.Writer, image.Image) error, picture image.Image) []byte {
	var file bytes.Buffer
	if err := as(&file, picture); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func expectPNG(t *testing.T, want image.Image, file []byte, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	got, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	} else if got.Bounds() != want.Bounds() {
		t.Fatalf("the size is %v, not %v", got.Bounds(), want.Bounds())
	}
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			if got, want := color.NRGBAModel.Convert(got.At(x, y)), color.NRGBAModel.Convert(want.At(x, y)); got != want {
				t.Fatalf("the pixel at %d,%d is %v, not %v", x, y, got, want)
			}
		}
	}
}

func words(values ...uint32) []byte {
	packed, _ := binary.Append(nil, binary.LittleEndian, values)
	return packed
}

// header returns that of a bitmap two pixels wide. Masks go into it if it is large enough, and otherwise after it.
func header(size uint32, height int32, bits, compression, colours uint32, masks ...uint32) []byte {
	written := slices.Concat(words(size, 2, uint32(height), bits<<16|1, compression, 0, 0, 0, colours, 0), words(masks...))
	return append(written, make([]byte, max(0, int(size)-len(written)))...)
}

// The rows of sample as bitmaps have them, the bottom one first.
var (
	rows24  = []byte{255, 0, 0, 255, 255, 255, 0, 0, 0, 0, 255, 0, 255, 0, 0, 0}
	rows32  = words(0x0000ff, 0xffffff, 0xff0000, 0x00ff00)
	rgb     = []uint32{0xff0000, 0xff00, 0xff}
	rgba    = []uint32{0xff0000, 0xff00, 0xff, 0xff000000}
	palette = words(0xff0000, 0x00ff00, 0x0000ff, 0xffffff)
	dib24   = slices.Concat(header(40, 2, 24, 0, 0), rows24)
)

func fromDIB(dib []byte) ([]byte, error) {
	file, err := dibFile(dib)
	if err != nil {
		return nil, err
	}
	return attachable(file)
}

func TestEveryFormOfBitmapBecomesTheSamePicture(t *testing.T) {
	for name, parts := range map[string][][]byte{
		"24 bits":                           {dib24},
		"24 bits, with spare bytes after":   {dib24, make([]byte, 13)},
		"24 bits, with a palette as a hint": {header(40, 2, 24, 0, 4), palette, rows24},
		"24 bits, version 5":                {header(124, 2, 24, 0, 0), rows24},
		"32 bits":                           {header(40, 2, 32, 0, 0), rows32},
		"32 bits, from the top":             {header(40, -2, 32, 0, 0), rows32[8:], rows32[:8]},
		"32 bits, with masks":               {header(40, 2, 32, withMasks, 0, rgb...), rows32},
		"version 4":                         {header(108, 2, 32, withMasks, 0, rgb...), rows32},
		"version 5, with the masks twice":   {header(124, 2, 32, withMasks, 0, rgb...), words(rgb...), rows32},
		"version 5, with an empty alpha":    {header(124, 2, 32, withMasks, 0, rgba...), rows32},
		"16 bits":                           {header(40, 2, 16, 0, 0), words(0x7fff001f, 0x03e07c00)},
		"16 bits, with six for green":       {header(40, 2, 16, withMasks, 0, 0xf800, 0x7e0, 0x1f), words(0xffff001f, 0x07e0f800)},
		"8 bits, with a short palette":      {header(40, 2, 8, 0, 4), palette, {2, 3, 0, 0, 0, 1, 0, 0}},
		"8 bits, in run lengths":            {header(40, 2, 8, 1, 4), palette, {1, 2, 1, 3, 0, 0, 1, 0, 1, 1, 0, 1}},
		"4 bits, with a whole palette":      {header(40, 2, 4, 0, 0), palette, make([]byte, 12*4), words(0x23, 0x01)},
		"a PNG inside":                      {header(40, 2, 0, holdsPNG, 0), encoded(png.Encode, sample)},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := fromDIB(slices.Concat(parts...))
			expectPNG(t, sample, file, err)
		})
	}
}

func TestABitmapKeepsItsTransparency(t *testing.T) {
	file, err := fromDIB(slices.Concat(header(124, 2, 32, withMasks, 0, rgba...), words(0x800000ff, 0, 0xffff0000, 0xff00ff00)))
	expectPNG(t, square(red, green, color.NRGBA{B: 255, A: 128}, color.NRGBA{}), file, err)
}

func TestTIFFAndBMPBecomePNG(t *testing.T) {
	deep := image.NewRGBA64(sample.Bounds())
	for i := range 4 {
		deep.Set(i%2, i/2, sample.At(i%2, i/2))
	}
	for _, given := range [][]byte{encoded(asTIFF, sample), encoded(asTIFF, deep), encoded(bmp.Encode, sample)} {
		file, err := attachable(given)
		expectPNG(t, sample, file, err)
	}
}

func TestWhatClaudeTakesIsLeftAsItIs(t *testing.T) {
	for _, given := range [][]byte{encoded(png.Encode, sample), encoded(asJPEG, sample), encoded(asGIF, sample)} {
		if file, err := attachable(given); err != nil || !bytes.Equal(file, given) {
			t.Errorf("%.4q was changed: %v", given, err)
		}
	}
}

func TestAnImagePastTheLimitIsRefusedWithTheLimit(t *testing.T) {
	for name, given := range map[string][]byte{
		"too wide":                   encoded(png.Encode, image.NewGray(image.Rect(0, 0, 8001, 1))),
		"too many bytes":             encoded(asTIFF, noise(1000)),
		"a header that claims 1 GiB": slices.Concat([]byte("BM"), words(0, 0, 54, 40, 20000, 20000, 24<<16|1), make([]byte, 24)),
	} {
		_, err := attachable(given)
		if said := assets.Open(func() string { return "en" }).Error(err); !TooLarge.Is(err) || !strings.Contains(said, "3840 KiB and 8000 pixels") {
			t.Errorf("%s: %s", name, said)
		}
	}
}

func TestABitmapThatIsCutShortIsCalledDamaged(t *testing.T) {
	whole := slices.Concat(header(124, 2, 32, withMasks, 0, rgba...), rows32)
	for length := range whole {
		if _, err := fromDIB(whole[:length]); !Damaged.Is(err) {
			t.Errorf("%d bytes: %v", length, err)
		}
	}
}

func FuzzABitmapIsRefusedOrBecomesAnImage(f *testing.F) {
	f.Add(dib24)
	f.Add(slices.Concat(header(124, 2, 32, withMasks, 0, rgba...), rows32))
	f.Add(slices.Concat(header(40, 2, 8, 1, 4), palette, []byte{1, 2, 0, 1}))
	f.Fuzz(func(t *testing.T, dib []byte) {
		file, err := fromDIB(dib)
		if _, format, _ := image.DecodeConfig(bytes.NewReader(file)); err == nil && !slices.Contains(takenByClaude, format) {
			t.Errorf("the result is a %q", format)
		}
	})
}

package markdown

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	_ "image/gif" // the formats that Claude reads
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // and its fourth

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

const (
	largestFile   = 25 << 20
	mostPixels    = 50_000_000
	mostPhotos    = 16
	widestPhoto   = 640
	tallestPhoto  = 360
	absenceHeight = 56
)

// Why an image is not shown. Each is the id of its wording.
const (
	photoLoading    = "image_loading"
	photoMissing    = "image_missing"
	photoUnreadable = "image_unreadable"
	photoTooLarge   = "image_too_large"
)

// Photos loads local images away from the UI thread. It never fetches one: that would tell a server that the reply was read.
type Photos struct {
	// Dir is where a relative path starts.
	Dir string
	// Say words a message, and Do runs a function on the UI thread.
	Say func(id string) string
	Do  func(func())
	// OnReady says that an image which was loading can now be set.
	OnReady func()

	known map[string]photo
}

type photo struct {
	image image.Image
	// width and height are those to show it at. The image has up to twice as many pixels, for dense screens.
	width, height float32
	absence       string
	used          time.Time
}

// decoding lets one image at a time be in memory at its full size.
var decoding = make(chan struct{}, 1)

// isLocal is false for an address on the web or on another machine's share.
func isLocal(address string) bool {
	if strings.HasPrefix(address, "data:") {
		return true
	}
	path := filepath.ToSlash(pathOf(address))
	return path != "" && !strings.Contains(path, "://") && !strings.HasPrefix(strings.ReplaceAll(path, `\`, "/"), "//")
}

func pathOf(address string) string {
	if rest, ok := strings.CutPrefix(address, "file:///"); ok {
		if address = "/" + rest; filepath.VolumeName(rest) != "" {
			address = rest
		}
	}
	if unescaped, err := url.PathUnescape(address); err == nil {
		return unescaped
	}
	return address
}

// Forget lets go of every image.
func (p *Photos) Forget() { p.known = nil }

// Set lays out an image, or a card that says why there is none, and returns where it ends.
func (p *Photos) Set(sheet *text.Sheet, x, y, width float32, address, caption string) (bottom float32) {
	shown := p.get(address)
	if shown.image != nil {
		scale := min(1, width/shown.width)
		sheet.Photo(text.Rect{X: x, Y: y, W: shown.width * scale, H: shown.height * scale}, shown.image)
		return y + shown.height*scale
	}
	if !strings.HasPrefix(address, "data:") {
		caption = strings.TrimSpace(caption + "  " + pathOf(address))
	}
	const inset, line = 2*theme.Pad + 24, 18
	why, what := text.Style{Size: theme.Control}.Of(p.Say(shown.absence)), text.Caption.Of(caption)
	width = min(width, inset+max(text.Width(why), text.Width(what))+theme.Wide)
	sheet.Box(text.Box{Rect: text.Rect{X: x, Y: y, W: width, H: absenceHeight}, Fill: theme.Sunken, Stroke: theme.Border, Radius: theme.Radius})
	sheet.Picture(text.Rect{X: x + theme.Pad, Y: y + (absenceHeight-24)/2, W: 24, H: 24}, icons.Image, theme.Faint)
	words := text.Rect{X: x + inset, Y: y + absenceHeight/2 - line, W: width - inset - theme.Pad, H: line}
	if caption == "" {
		words.Y += line / 2
	}
	sheet.Line(words, text.Left, why)
	words.Y += line
	sheet.Line(words, text.Left, what)
	return y + absenceHeight
}

func (p *Photos) get(address string) photo {
	if known, ok := p.known[address]; ok {
		known.used = time.Now()
		p.known[address] = known
		return known
	}
	if len(p.known) >= mostPhotos { // never one that was just set, or a reply with many would load them for ever
		maps.DeleteFunc(p.known, func(_ string, old photo) bool { return old.image != nil && time.Since(old.used) > time.Second })
	}
	if p.known == nil {
		p.known = map[string]photo{}
	}
	p.known[address] = photo{absence: photoLoading}
	known, dir := p.known, p.Dir
	go func() {
		decoding <- struct{}{}
		loaded := load(dir, address)
		<-decoding
		p.Do(func() {
			loaded.used = time.Now()
			known[address] = loaded
			p.OnReady()
		})
	}()
	return p.known[address]
}

func load(dir, address string) photo {
	content, absence := read(dir, address)
	if absence != "" {
		return photo{absence: absence}
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(content)); err == nil && int64(size.Width)*int64(size.Height) > mostPixels {
		return photo{absence: photoTooLarge}
	}
	full, _, err := image.Decode(bytes.NewReader(content))
	if err != nil || full.Bounds().Empty() {
		return photo{absence: photoUnreadable}
	}
	width, height := float32(full.Bounds().Dx()), float32(full.Bounds().Dy())
	scale := min(1, widestPhoto/width, tallestPhoto/height)
	kept := image.NewRGBA(image.Rect(0, 0, max(1, int(width*min(1, 2*scale))), max(1, int(height*min(1, 2*scale)))))
	draw.BiLinear.Scale(kept, kept.Bounds(), full, full.Bounds(), draw.Src, nil)
	return photo{image: kept, width: max(1, width*scale), height: max(1, height*scale)}
}

func read(dir, address string) (content []byte, absence string) {
	if strings.HasPrefix(address, "data:") {
		_, encoded, _ := strings.Cut(address, ";base64,")
		content, _ = base64.StdEncoding.DecodeString(encoded) // what is cut short is no image
		return content, ""
	}
	if !isLocal(address) {
		return nil, photoUnreadable
	}
	path := pathOf(address)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, photoMissing
	case err != nil || !info.Mode().IsRegular(): // a pipe would never end
		return nil, photoUnreadable
	case info.Size() > largestFile:
		return nil, photoTooLarge
	}
	content, _ = os.ReadFile(path)
	return content, ""
}

// Thumbnail returns an image file and its size within a frame. The image is nil until it is loaded, or if it cannot be.
func (p *Photos) Thumbnail(path string, widest, tallest float32) (picture image.Image, width, height float32) {
	shown := p.get(url.PathEscape(path))
	if shown.image == nil {
		return nil, 0, 0
	}
	scale := min(1, widest/shown.width, tallest/shown.height)
	return shown.image, shown.width * scale, shown.height * scale
}

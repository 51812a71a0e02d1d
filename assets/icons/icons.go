// Package icons holds Kaiwu's pictures and draws them at any size.
package icons

import (
	"bytes"
	"embed"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
)

//go:embed *.svg
var files embed.FS

// Icon names a picture.
type Icon string

// The app's own icon, and its forms in the tray.
const (
	Logo         Icon = "kaiwu"
	LogoWorking  Icon = "kaiwu-working"
	LogoNeedsYou Icon = "kaiwu-needs-you"
	LogoOffline  Icon = "kaiwu-offline"
)

// The interface's line icons, which take a tint.
const (
	Agents   Icon = "agents"
	Alert    Icon = "alert"
	Box      Icon = "box"
	BoxOn    Icon = "box-on"
	Branch   Icon = "branch"
	Chat     Icon = "chat"
	Check    Icon = "check"
	Clock    Icon = "clock"
	Close    Icon = "close"
	Columns  Icon = "columns"
	Copy     Icon = "copy"
	Down     Icon = "down"
	File     Icon = "file"
	Folder   Icon = "folder"
	Forward  Icon = "forward"
	Image    Icon = "image"
	Info     Icon = "info"
	Latest   Icon = "latest"
	Left     Icon = "left"
	Letters  Icon = "letters"
	More     Icon = "more"
	Plan     Icon = "plan"
	Play     Icon = "play"
	Plus     Icon = "plus"
	Question Icon = "question"
	Radio    Icon = "radio"
	RadioOn  Icon = "radio-on"
	Rewind   Icon = "rewind"
	Right    Icon = "right"
	Rows     Icon = "rows"
	Search   Icon = "search"
	Send     Icon = "send"
	Shield   Icon = "shield"
	Sliders  Icon = "sliders"
	Stop     Icon = "stop"
	Terminal Icon = "terminal"
	Up       Icon = "up"
	Window   Icon = "window"
)

// Draw returns the picture as a square of this many pixels, with tint for its "currentColor".
func (i Icon) Draw(pixels int, tint color.NRGBA) image.Image {
	svg, _ := files.ReadFile(string(i) + ".svg")
	svg = bytes.ReplaceAll(svg, []byte("currentColor"), fmt.Appendf(nil, "#%02x%02x%02x", tint.R, tint.G, tint.B))
	picture, err := oksvg.ReadIconStream(bytes.NewReader(svg))
	if err != nil {
		panic(err) // the files are built in, and tested
	}
	picture.SetTarget(0, 0, float64(pixels), float64(pixels))
	for path := range picture.SVGPaths { // oksvg 0.2 scales a path but not its stroke
		picture.SVGPaths[path].LineWidth *= float64(pixels) / picture.ViewBox.W
	}
	drawn := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	picture.Draw(rasterx.NewDasher(pixels, pixels, rasterx.NewScannerGV(pixels, pixels, drawn, drawn.Bounds())), 1)
	return drawn
}

// PNG returns a picture that has its own colours as a file, for the desktop to show.
func (i Icon) PNG(pixels int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, i.Draw(pixels, color.NRGBA{})) // a Buffer does not fail
	return file.Bytes()
}

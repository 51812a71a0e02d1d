// Package theme is how Kaiwu looks: its colours in light and dark, its sizes and its icons.
package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// Color is a role that has one value in the light theme and one in the dark.
type Color uint8

// The colours. Text in None is drawn in Ink; anything else in None is not drawn.
const (
	None Color = iota
	Ink
	Muted
	Faint
	Page
	Sidebar
	Raised
	Sunken
	Border
	Hover
	Selected
	Scrim
	Accent
	AccentHover
	AccentWash
	OnAccent
	Warning
	WarningWash
	WarningBorder
	Danger
	DangerWash
	DangerBorder
	Success
	SuccessWash
	SuccessBorder
	Keyword
	Literal
	Number
	Function
	Selection
	Found
	FoundNow
)

// palette holds 0xRRGGBBAA, light then dark.
var palette = [...][2]uint32{
	Ink:           {0x1d2226ff, 0xe4e7eaff},
	Muted:         {0x5a636bff, 0xa0a8b0ff},
	Faint:         {0x838b93ff, 0x767f88ff},
	Page:          {0xffffffff, 0x181b1eff},
	Sidebar:       {0xf4f5f6ff, 0x121416ff},
	Raised:        {0xffffffff, 0x212529ff},
	Sunken:        {0xf4f5f6ff, 0x111315ff},
	Border:        {0xdde1e4ff, 0x31363cff},
	Hover:         {0xebedefff, 0x282d32ff},
	Selected:      {0xe1e5e8ff, 0x2c3238ff},
	Scrim:         {0x14181c66, 0x000000a0},
	Accent:        {0x0c7a70ff, 0x3cc5b4ff},
	AccentHover:   {0x09665dff, 0x62d6c7ff},
	AccentWash:    {0xe6f3f1ff, 0x1b302fff},
	OnAccent:      {0xffffffff, 0x08211eff},
	Warning:       {0xa86200ff, 0xf0b04fff},
	WarningWash:   {0xfffaf0ff, 0x26221aff},
	WarningBorder: {0xecd3a1ff, 0x54452aff},
	Danger:        {0xc2302bff, 0xf58a83ff},
	DangerWash:    {0xfdf0efff, 0x2e1d1dff},
	DangerBorder:  {0xf0c2bfff, 0x5c3230ff},
	Success:       {0x1d7a3aff, 0x72cf8bff},
	SuccessWash:   {0xe5f5e9ff, 0x172a1dff},
	SuccessBorder: {0xb2e0beff, 0x2a5236ff},
	Keyword:       {0x8a3ab9ff, 0xcf9cf2ff},
	Literal:       {0x1d7a3aff, 0x93d19aff},
	Number:        {0xb0540aff, 0xefae73ff},
	Function:      {0x1f5fc0ff, 0x82b6f7ff},
	Selection:     {0x0c7a7040, 0x3cc5b450},
	Found:         {0xfbe9a0ff, 0x4d421cff},
	FoundNow:      {0xf8bf52ff, 0x8a5f10ff},
}

// The type sizes. They are whole numbers, because Fyne rounds a size up when it measures text.
const (
	Small   float32 = 12
	Code    float32 = 13
	Control float32 = 13
	Body    float32 = 14
	Title   float32 = 16
	Display float32 = 20
)

// The spacing scale and the shapes.
const (
	Tight  float32 = 4
	Gap    float32 = 8
	Pad    float32 = 12
	Wide   float32 = 16
	Margin float32 = 24

	Radius     float32 = 6
	CardRadius float32 = 10
	IconSize   float32 = 16
	// Measure is the widest that a column of text gets.
	Measure float32 = 820
)

// Column returns the left edge and the width of the reading column in an area of this width.
func Column(area float32) (left, width float32) {
	width = max(min(area-2*Margin, Measure), 1)
	return float32(int((area - width) / 2)), width
}

// Value returns the colour in the theme that is in force.
func (c Color) Value() color.NRGBA {
	settings := fyne.CurrentApp().Settings()
	theme, _ := settings.Theme().(Theme)
	return theme.value(c, settings.ThemeVariant())
}

// Theme is the fyne.Theme that makes Fyne's own widgets match ours.
type Theme uint8

// The themes.
const (
	System Theme = iota
	Light
	Dark
)

func (t Theme) variant(system fyne.ThemeVariant) fyne.ThemeVariant {
	if t == Dark || (t == System && system == fynetheme.VariantDark) {
		return fynetheme.VariantDark
	}
	return fynetheme.VariantLight
}

func (t Theme) value(c Color, system fyne.ThemeVariant) color.NRGBA {
	rgba := palette[c][0]
	if t.variant(system) == fynetheme.VariantDark {
		rgba = palette[c][1]
	}
	return color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
}

var fyneColors = map[fyne.ThemeColorName]Color{
	fynetheme.ColorNameBackground:          Page,
	fynetheme.ColorNameForeground:          Ink,
	fynetheme.ColorNamePlaceHolder:         Faint,
	fynetheme.ColorNameDisabled:            Faint,
	fynetheme.ColorNamePrimary:             Accent,
	fynetheme.ColorNameForegroundOnPrimary: OnAccent,
	fynetheme.ColorNameError:               Danger,
	fynetheme.ColorNameSelection:           Selection,
	fynetheme.ColorNameHover:               Hover,
	fynetheme.ColorNameFocus:               Selected,
	fynetheme.ColorNameInputBackground:     Raised,
	fynetheme.ColorNameInputBorder:         Border,
	fynetheme.ColorNameMenuBackground:      Raised,
	fynetheme.ColorNameOverlayBackground:   Raised,
	fynetheme.ColorNameSeparator:           Border,
	fynetheme.ColorNameScrollBar:           Faint,
	fynetheme.ColorNameScrollBarBackground: None,
}

var fyneSizes = map[fyne.ThemeSizeName]float32{
	fynetheme.SizeNameText:            Body,
	fynetheme.SizeNameInlineIcon:      IconSize,
	fynetheme.SizeNameInputRadius:     Radius,
	fynetheme.SizeNameScrollBar:       8,
	fynetheme.SizeNameScrollBarSmall:  4,
	fynetheme.SizeNameScrollBarRadius: 2,
}

// Color implements fyne.Theme.
func (t Theme) Color(name fyne.ThemeColorName, system fyne.ThemeVariant) color.Color {
	if c, ok := fyneColors[name]; ok {
		return t.value(c, system)
	}
	return fynetheme.DefaultTheme().Color(name, t.variant(system))
}

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := fyneSizes[name]; ok {
		return size
	}
	return fynetheme.DefaultTheme().Size(name)
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return fynetheme.DefaultTheme().Icon(name) }

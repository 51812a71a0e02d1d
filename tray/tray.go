package tray

import (
	"encoding/binary"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"sync"

	"fyne.io/systray"

	"kaiwu/assets/icons"
)

// The tray can only add an item at the end of a menu, and rebuilding it closes an open submenu. So
// each section starts with hidden spare items, and a new request or session takes one of them for
// good. A rebuild makes new ones, and drops a click that was meant for an old item. So it is done early,
// at a moment with no request on show, and otherwise only when the spares run out.
const spares, fewSpares = 32, 16

// Tray keeps the system's tray in step with a Menu.
type Tray struct {
	act      func(Action)
	wanted   chan Menu
	shown    Menu
	sections []*section
}

type section struct {
	items []*shownItem
	spare []*systray.MenuItem
}

type shownItem struct {
	Item
	native   *systray.MenuItem
	children []*shownItem
}

// New prepares the tray. Call it, and then start and stop, on the main thread of an app with its own event loop.
// Clicks reach act on another goroutine.
func New(act func(Action)) (tray *Tray, start, stop func()) {
	tray = &Tray{act: act, wanted: make(chan Menu, 1)}
	ready, stopping := make(chan struct{}), make(chan struct{})
	var showing sync.WaitGroup
	begin, end := systray.RunWithExternalLoop(func() { close(ready) }, nil)
	if runtime.GOOS == "linux" { // it registers with what it has by then, and some panels crash without a title
		systray.SetTitle("Kaiwu")
		systray.SetIcon(iconFile(icons.Logo))
	}
	start = func() {
		begin()
		showing.Go(func() { tray.follow(ready, stopping) })
	}
	stop = func() {
		close(stopping)
		if runtime.GOOS == "linux" { // the bus is closed next; on macOS it would be waiting for this thread
			showing.Wait()
		}
		end()
	}
	return tray, start, stop
}

func (t *Tray) follow(ready, stopping <-chan struct{}) {
	for <-ready; ; {
		select {
		case menu := <-t.wanted:
			t.show(menu)
		case <-stopping:
			return
		}
	}
}

// Show makes the tray show menu, without waiting for it. It is for one goroutine.
func (t *Tray) Show(menu Menu) { replace(t.wanted, menu) }

// replace puts value in the place of one that the channel's reader has not come to yet.
func replace[T any](latest chan T, value T) {
	select {
	case <-latest:
	default:
	}
	latest <- value
}

func (t *Tray) show(menu Menu) {
	if menu.Icon != t.shown.Icon {
		setIcon(menu.Icon)
	}
	if menu.Tooltip != t.shown.Tooltip {
		systray.SetTooltip(menu.Tooltip)
	}
	t.shown = menu
	if !t.hasRoomFor(menu) {
		t.rebuild(menu)
	}
	for i, section := range t.sections {
		t.showSection(section, menu.Sections[i])
	}
}

// setIcon survives the end of Linux's session bus, at which systray panics.
func setIcon(icon icons.Icon) {
	defer func() {
		if failure := recover(); failure != nil {
			slog.Warn("the tray's icon could not be changed", "error", failure)
		}
	}()
	systray.SetIcon(iconFile(icon))
}

func find(items []*shownItem, action Action) int {
	return slices.IndexFunc(items, func(shown *shownItem) bool { return shown.Action == action })
}

func (t *Tray) hasRoomFor(menu Menu) bool {
	for i, section := range t.sections {
		room := len(section.spare)
		if grows := i < len(t.sections)-1; grows && menu.Icon != icons.LogoNeedsYou {
			room -= fewSpares
		}
		for _, item := range menu.Sections[i] {
			if find(section.items, item.Action) < 0 {
				room--
			}
		}
		if room < 0 {
			return false
		}
	}
	return t.sections != nil
}

func (t *Tray) rebuild(menu Menu) {
	if t.sections != nil {
		for _, section := range t.sections { // ResetMenu overlooks the newest item
			t.showSection(section, nil)
			for _, spare := range section.spare {
				spare.Remove()
			}
		}
		systray.ResetMenu()
	}
	t.sections = nil
	for i, items := range menu.Sections {
		if i > 0 {
			systray.AddSeparator()
		}
		count := len(items)
		if i < len(menu.Sections)-1 { // the last section never grows
			count += spares
		}
		fresh := &section{}
		for range count {
			spare := systray.AddMenuItem("", "")
			spare.Hide()
			fresh.spare = append(fresh.spare, spare)
		}
		t.sections = append(t.sections, fresh)
	}
}

// showSection keeps each item where it is, and puts new ones after them.
func (t *Tray) showSection(section *section, items []Item) {
	section.items = slices.DeleteFunc(section.items, func(shown *shownItem) bool {
		gone := !slices.ContainsFunc(items, func(item Item) bool { return item.Action == shown.Action })
		if gone {
			shown.native.Remove()
		}
		return gone
	})
	for _, item := range items {
		at := find(section.items, item.Action)
		if at < 0 {
			at = len(section.items)
			section.items = append(section.items, t.adopt(section.spare[0], Item{Action: item.Action, Hidden: true}))
			section.spare = section.spare[1:]
		}
		t.update(section.items[at], item)
	}
}

// adopt binds a native item to one action for as long as it exists.
func (t *Tray) adopt(native *systray.MenuItem, as Item) *shownItem {
	if as.Action.Verb != Nothing {
		go func() {
			for range native.ClickedCh {
				t.act(as.Action)
			}
		}()
	}
	return &shownItem{Item: as, native: native}
}

// update touches only what differs.
func (t *Tray) update(shown *shownItem, item Item) {
	native, was := shown.native, shown.Item
	shown.Item = item
	// On Windows any change to an item also shows it, and only a shown item can be given a submenu.
	changed := item.Label != was.Label || item.Disabled != was.Disabled
	if item.Label != was.Label {
		native.SetTitle(escape(runtime.GOOS, item.Label))
	}
	if item.Disabled && !was.Disabled {
		native.Disable()
	} else if !item.Disabled && was.Disabled {
		native.Enable()
	}

	regrown := !slices.EqualFunc(shown.children, item.Items, func(child *shownItem, wanted Item) bool { return child.Action == wanted.Action })
	if regrown {
		for _, child := range shown.children {
			child.native.Remove()
		}
		shown.children = nil
		for _, wanted := range item.Items {
			shown.children = append(shown.children, t.adopt(native.AddSubMenuItem("", ""), Item{Action: wanted.Action}))
		}
	}
	for i, child := range shown.children {
		t.update(child, item.Items[i])
	}

	if item.Hidden && (changed || !was.Hidden) {
		native.Hide()
	} else if !item.Hidden && was.Hidden {
		native.Show()
	}
}

// escape keeps the character that marks a keyboard shortcut in a menu as text.
func escape(system, label string) string {
	switch system {
	case "windows":
		return strings.ReplaceAll(label, "&", "&&")
	case "darwin":
		return label
	}
	return strings.ReplaceAll(label, "_", "__")
}

// iconFile returns a PNG, which for Windows is wrapped as an icon file with one image.
func iconFile(icon icons.Icon) []byte {
	const pixels = 64
	picture := icon.PNG(pixels)
	if runtime.GOOS != "windows" {
		return picture
	}
	header := []byte{0, 0, 1, 0, 1, 0, pixels, pixels, 0, 0, 1, 0, 32, 0}
	header = binary.LittleEndian.AppendUint32(header, uint32(len(picture)))
	header = binary.LittleEndian.AppendUint32(header, uint32(len(header)+4))
	return append(header, picture...)
}

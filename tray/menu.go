// Package tray is Kaiwu's icon and menu in the system tray, and its notifications.
package tray

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/assets"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	// These widths, in terminal columns, keep a label short of where a desktop would cut it.
	nameWidth, commandWidth, folderWidth = 20, 44, 56
	// listedStopped is how many sessions that are not running are listed.
	listedStopped = 5
)

// Verb is what a click does.
type Verb uint8

// The verbs.
const (
	Nothing Verb = iota
	Answer
	Show
	OpenTerminal
	Interrupt
	Stop
	Resume
	NewSession
	ChooseFolder
	OpenWindow
	OpenSettings
	Quit
	StopAllAndQuit
)

// Action is what a click on an item does. It is also the item's identity: a menu item is never reused
// for another action, so a late click cannot answer another request.
type Action struct {
	Verb                             Verb
	Session, Request, Option, Folder string
	// Heading tells apart items whose other fields are the same.
	Heading string
}

// Item is a line of the menu.
type Item struct {
	Action           Action
	Label            string
	Disabled, Hidden bool
	Items            []Item
}

// Menu is the whole tray as data.
type Menu struct {
	Icon    icons.Icon
	Tooltip string
	// Sections are divided by lines. There are always as many, and none is empty.
	Sections [][]Item
}

// State is what the menu and the notifications are made from.
type State struct {
	Words    *assets.Catalog
	Sessions []api.Session // oldest first
	Folders  []string      // most recent first
	// Offline means that the engine is away, so that nothing is known of the sessions.
	Offline bool
	// InFront are the sessions that the user is looking at.
	InFront []string
	// Notifications is the value of that setting.
	Notifications string
}

func (s State) say(id string, args api.Args) string { return s.Words.Format("desktop."+id, args) }

func (s State) item(label string, action Action, items ...Item) Item {
	return Item{Action: action, Label: s.say(label, api.Args{}), Items: items}
}

// Menu returns the menu for this state.
func (s State) Menu() Menu {
	var needs, sessions []Item
	icon := icons.Logo
	if s.Offline {
		icon, s.Sessions = icons.LogoOffline, nil
	}
	for _, session := range s.Sessions {
		for _, need := range session.Attention.Needs {
			needs = append(needs, s.need(s.Words.Session(session), need))
		}
		if session.Attention.Level == api.AtWork {
			icon = icons.LogoWorking
		}
	}
	for _, session := range listed(s.Sessions) {
		sessions = append(sessions, s.session(session))
	}
	status := s.say("tray.nothing_needed", api.Args{})
	switch {
	case s.Offline:
		status = s.say("tray.offline", api.Args{})
	case len(needs) > 0:
		icon, status = icons.LogoNeedsYou, s.say("tray.needs_you", api.Args{Count: len(needs)})
	}
	none := s.item("tray.no_sessions", Action{Heading: "none"})
	if none.Disabled, none.Hidden = true, len(sessions) > 0; s.Offline {
		none.Label = s.say("tray.sessions_unknown", api.Args{})
	}
	return Menu{Icon: icon, Tooltip: "Kaiwu: " + status, Sections: [][]Item{
		append([]Item{{Action: Action{Heading: "status"}, Label: status, Disabled: true}}, needs...),
		append([]Item{none}, sessions...),
		s.commands(),
	}}
}

func listed(sessions []api.Session) []api.Session {
	var kept []api.Session
	stopped := 0
	for _, session := range slices.Backward(sessions) {
		if !session.State.Live() {
			stopped++
		}
		if session.State.Live() || stopped <= listedStopped {
			kept = append(kept, session)
		}
	}
	slices.Reverse(kept)
	return kept
}

// plain returns text as one line of visible characters that is at most width wide.
func plain(text string, width int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return ansi.Truncate(strings.Join(words, " "), width, "…")
}

// need returns the item for one thing that a session needs. A click on any but a request shows the session.
func (s State) need(session api.Session, need api.Need) Item {
	if request, ok := session.FindRequest(need.ID); ok && need.Kind == api.RequestNeed {
		return s.request(session, request)
	}
	return Item{
		Action: Action{Verb: Show, Session: session.ID, Heading: string(need.Kind) + need.ID},
		Label:  s.say("tray.need."+string(need.Kind), api.Args{Name: plain(session.Name, nameWidth)}),
	}
}

func (s State) request(session api.Session, request api.Request) Item {
	action := Action{Session: session.ID, Request: request.ID}
	asker := plain(session.Name, nameWidth)
	if request.Agent != "" {
		asker += " / " + plain(request.Agent, nameWidth)
	}
	args := api.Args{Name: asker, Value: plain(s.Words.Heading(request), commandWidth), Detail: plain(request.Detail, commandWidth)}
	item := Item{Action: action, Label: s.say("tray.request", args)}
	switch request.Kind {
	case api.TrustRequest:
		item.Label = s.say("tray.trust", args)
	case api.PermissionRequest:
		if args.Detail != "" {
			item.Label = s.say("tray.permission", args)
		}
	}
	// The label may have been shortened or cleaned, and nothing is allowed from here that the user has not seen in full.
	seenInFull := args.Detail == request.Detail && args.Value == request.Title
	for _, option := range request.Options {
		if slices.Contains(request.OneTap, option.ID) && (seenInFull || option.ID == api.Deny) {
			item.Items = append(item.Items, Item{Label: option.Label, Action: Action{Verb: Answer, Session: session.ID, Request: request.ID, Option: option.ID}})
		}
	}
	action.Verb = Show
	item.Items = append(item.Items, s.item("tray.review", action))
	return item
}

func (s State) session(session api.Session) Item {
	label := "tray.session"
	if len(session.Pending) > 0 {
		label = "tray.session_pending"
	}
	args := api.Args{Name: plain(session.Name, nameWidth), Value: s.Words.Standing(session), Count: len(session.Pending)}
	command := func(label string, verb Verb, possible bool) Item {
		item := s.item(label, Action{Verb: verb, Session: session.ID})
		item.Disabled = !possible
		return item
	}
	stop, resume := command("stop", Stop, true), command("resume", Resume, true)
	stop.Hidden, resume.Hidden = !session.Allows(api.StopAction), !session.Allows(api.ResumeAction)
	return Item{Action: Action{Session: session.ID}, Label: s.say(label, args), Items: []Item{
		command("open_terminal", OpenTerminal, session.Allows(api.OpenTerminalAction)),
		command("tray.show_conversation", Show, true),
		command("interrupt", Interrupt, session.Allows(api.InterruptAction)),
		stop, resume,
	}}
}

func (s State) commands() []Item {
	var folders []Item
	for _, folder := range s.Folders {
		label := plain(folder, len(folder))
		if over := ansi.StringWidth(label) - folderWidth; over > 0 {
			label = ansi.TruncateLeft(label, over, "…")
		}
		folders = append(folders, Item{Action: Action{Verb: NewSession, Folder: folder}, Label: label})
	}
	return []Item{
		s.item("new_session", Action{Heading: "new"}, append(folders, s.item("tray.choose_folder", Action{Verb: ChooseFolder}))...),
		s.item("tray.open", Action{Verb: OpenWindow}),
		{Action: Action{Verb: OpenSettings}, Label: s.Words.Text("preferences.open")},
		s.item("tray.quit", Action{Heading: "quit"},
			s.item("tray.quit_leave", Action{Verb: Quit}),
			s.item("tray.quit_stop", Action{Verb: StopAllAndQuit})),
	}
}

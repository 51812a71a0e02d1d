package store

import "kaiwu/engine/api"

// Version 0.1.0 stored a problem's arguments in a few general fields, such as a process id in Count.
// They are moved to their own as they are loaded. A problem that a later version stored has nothing to move.

func (s *Saved) moveArguments() {
	moveArguments(s.Session.Problem)
	for i := range s.Session.Notices {
		moveArguments(&s.Session.Notices[i].Notice)
	}
	for _, message := range s.Outbox {
		moveArguments(message.Problem)
	}
	for _, card := range s.Cards {
		if route := card.Entry.Route; route != nil {
			for _, leg := range route.Legs {
				moveArguments(leg.Problem)
			}
		}
	}
}

// moveArguments knows the problems that can end a session, fail a message or become a notice.
func moveArguments(problem *api.Problem) {
	if problem == nil {
		return
	}
	switch args := &problem.Args; problem.Code {
	case api.ConversationOpen:
		move(&args.Count, &args.PID)
	case api.ClaudeExited:
		move(&args.Count, &args.ExitStatus)
	case api.ModeUnreachable:
		move(&args.Value, (*string)(&args.Mode))
	case api.NoticeRewound, api.NoticeNothingToRewind:
		move(&args.Value, &args.Detail)
	case api.OptionBadValue:
		move(&args.Detail, &args.Instead)
	case "hosts.too_old", "hosts.instead_of_old_zellij":
		move(&args.Detail, &args.Version)
		move(&args.Value, &args.Instead)
	case "profile.variable_unset", "profile.overruled":
		move(&args.Value, &args.Variable)
	case "keyring.silent":
		move(&args.Count, &args.Limit)
	case "settings.file_syntax", "settings.file_unknown_key", "settings.file_repeats_key",
		"settings.file_bad_choice", "settings.file_bad_number", "settings.file_bad_json", "settings.file_bad_text":
		move(&args.Count, &args.Line)
	}
}

func move[T comparable](from, to *T) {
	var none T
	if *from != none {
		*from, *to = none, *from
	}
}

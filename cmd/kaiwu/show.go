package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
)

func (c *cli) showCommand() *cobra.Command {
	var asJSON bool
	cmd := c.command("show ID", func(args []string) error {
		session, err := call(c, api.Show, ref(args[0]))
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(c, c.printable(session))
		}
		c.print(c.sessionText(c.printable(session)))
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (c *cli) sessionText(s api.Session) string {
	branch := ""
	if s.Worktree != nil && strings.HasPrefix(s.Dir, s.Worktree.Path) { // Claude may have moved elsewhere
		branch = s.Worktree.Branch
	}
	var facts [][]string
	for _, fact := range [][2]string{
		{"session", s.ID}, {"name", s.Name}, {"folder", s.Dir}, {"branch", branch}, {"state", c.stateText(s)},
		{"runtime", string(s.Runtime)}, {"host", s.Host}, {"profile", s.Profile}, {"model", s.Model}, {"effort", string(s.Effort)},
		{"mode", string(s.Mode)}, {"conversation", s.ClaudeSession},
		{"context", contextText(s.Usage)}, {"tokens", c.tokensText(s.Usage)}, {"cost", costText(s.Usage)},
	} {
		if fact[1] != "" {
			facts = append(facts, []string{c.text("field." + fact[0]), fact[1]})
		}
	}
	parts := []string{table(facts)}
	if !s.State.Live() {
		parts = append(parts, c.endText(s))
	} else if s.Error != "" {
		parts = append(parts, s.Error)
	}
	if s.Attention.Has(api.LimitNeed) {
		parts = append(parts, c.format("advice.limit", api.Args{Name: s.ID})+"\n"+indent(s.Usage.Limit))
	}
	if len(s.Agents) > 0 {
		parts = append(parts, c.text("run.agents")+"\n"+indent(table(c.agentRows(s.Agents))))
	}
	for _, request := range s.Requests {
		parts = append(parts, c.requestText(request)+"\n"+c.howToAnswer(s, request))
	}
	for _, message := range s.Pending {
		parts = append(parts, c.pendingText(s, message))
	}
	if values := s.Upcoming.Values(); values != "" {
		parts = append(parts, c.format("show.upcoming", api.Args{Value: values}))
	}
	if values := s.RestartFor.Values(); values != "" {
		parts = append(parts, c.format("advice.restart", api.Args{Name: s.ID, Value: values}))
	}
	if s.SavedDraft != "" {
		parts = append(parts, c.format("advice.saved_draft", api.Args{Name: s.ID})+"\n"+indent(s.SavedDraft))
	}
	return strings.Join(parts, "\n\n")
}

func (c *cli) stateText(s api.Session) string {
	if client.Complete(s).Attention.Has(api.LimitNeed) {
		return c.text("show.limited")
	}
	return c.words.State(s.State)
}

// endText says why a printable session is not running, with Claude's last words, and how to go on.
func (c *cli) endText(s api.Session) string {
	if s.Dormant && s.Error == "" {
		return c.format("show.dormant", api.Args{Name: s.ID})
	}
	text := s.Error
	if text == "" {
		text = c.format("show.stopped", api.Args{Name: s.Name})
	}
	if screen := strings.Trim(s.LastScreen, "\n"); !strings.Contains(text, strings.TrimSpace(screen)) {
		text += "\n" + c.text("show.last_screen") + "\n" + indent(screen)
	}
	return text + "\n" + c.format("advice.resume", api.Args{Name: s.ID})
}

// pendingText shows a message, where it stands, and what the user can do about it.
func (c *cli) pendingText(s api.Session, message api.Pending) string {
	text := c.format("show.message", api.Args{Name: message.ID, Value: excerpt(message.Text)}) + "\n" + indent(c.words.Pending(message))
	for _, advice := range adviceFor(s, message) {
		text += "\n" + indent(c.format("advice."+advice, api.Args{Name: s.ID, Value: message.ID}))
	}
	return text
}

// adviceFor names the lines of advice: where to look, and then the commands for what the engine says can be done.
func adviceFor(s api.Session, message api.Pending) (lines []string) {
	switch {
	case message.State == api.Unconfirmed:
		lines = append(lines, "unconfirmed")
	case message.State == api.Held && message.Reason == api.ForDraft:
		lines = append(lines, "draft")
	case message.State == api.Held && message.Reason == api.ForDialog:
		lines = append(lines, "dialog")
	}
	// Any held message can be discarded, but that is worth saying only of one that will not go by itself.
	stuck := slices.ContainsFunc(s.Attention.Needs, func(need api.Need) bool { return need.ID == message.ID })
	for _, action := range message.Actions {
		if action == api.SendAsText || action == api.Retry || action == api.SendNow || (action == api.Discard && stuck) {
			lines = append(lines, string(action))
		}
	}
	return lines
}

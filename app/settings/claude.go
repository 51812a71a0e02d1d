package settings

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

func (w *Window) claude(f *Form) fyne.CanvasObject {
	advanced := ui.NewGrowingEntry(f.Screen, `{"maxTurns": 20}`, 3, 40)
	advanced.TextStyle.Monospace = true
	return page(f.Text("claude"),
		Card(f.Installation(w.UseProfile).Container, f.PathRow().Container, f.liveCheck()),
		f.section(f.Text("defaults"), "",
			f.field("model", api.KeyModel).Container,
			f.choiceOf("effort", api.KeyEffort, orUnset(f, api.Efforts, f.Effort)).Container,
			f.choiceOf("mode", api.KeyMode, orUnset(f, api.Modes, f.Mode)).Container,
			f.toggle("agent_teams", api.KeyAgentTeams).Container),
		f.unifiedTerminal(),
		f.section(f.Text("sdk"), f.Text("sdk_about"),
			f.field("thinking", api.KeyMaxThinkingTokens).Container,
			f.toggle("checkpoints", api.KeyCheckpoints).Container,
			f.bind(f.row("advanced", nil, advanced), advanced, api.KeyAdvancedOptions, nil).Container))
}

// PathRow is the row that says where Claude Code is.
func (f *Form) PathRow() *Row { return f.field("path", api.KeyPath) }

// orUnset offers values after the option of leaving the choice to Claude.
func orUnset[T ~string](f *Form, values []T, label func(T) string) func() []option {
	options := []option{{label: f.Text("claude_decides")}}
	for _, value := range values {
		options = append(options, option{value: string(value), label: label(value)})
	}
	return func() []option { return options }
}

// unifiedTerminal is hidden where the deployment has turned the runtime off.
func (f *Form) unifiedTerminal() fyne.CanvasObject {
	var hosts api.Hosts
	reasons := newNote(text.Caption.Of(""))
	host := f.choiceOf("host", api.KeyTerminalHost, func() []option {
		options := f.options("host", f.Link.Preferences.Setting(api.KeyTerminalHost).Choices...)
		var why []string
		for i, o := range options {
			if problem := hosts.Unavailable[o.value]; problem != nil {
				options[i] = option{o.value, f.format("unavailable", api.Args{Name: o.label}), true}
				why = append(why, f.Explain(problem))
			}
		}
		options[0].label = f.format("automatic_is", api.Args{Name: f.Text("host_values." + cmp.Or(hosts.Automatic, "auto"))})
		reasons.span.Text = strings.Join(why, "\n")
		return options
	}, reasons.Figure)
	section := f.section(f.Text("unified"), f.Text("unified_about"),
		f.toggle("use_unified", api.KeyUnifiedTerminal).Container, host.Container,
		f.choice("resume", api.KeyResumeLarge).Container, f.choice("trust", api.KeyWorkspaceTrust).Container)
	// Every runtime asks for trust, so that row outlives the section.
	trustAlone := Card(f.choice("trust", api.KeyWorkspaceTrust).Container)
	section.Hide()
	trustAlone.Hide()
	Inspect(f.Link, api.InspectHosts, func(found api.Hosts, _ error) { // in doubt a flag is off
		hosts = found
		ui.ShowIf(hosts.Allowed, section)
		ui.ShowIf(!hosts.Allowed, trustAlone)
		f.Refresh()
	})
	return ui.Column(0, section, trustAlone)
}

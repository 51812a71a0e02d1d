package api

// WatchSettings follows the settings and the profiles, whoever changes them. It begins with the present state.
var WatchSettings = Stream[None, Preferences]("watch.settings")

// Preferences is all that the user has set up.
type Preferences struct {
	Settings []Setting `json:"settings"`
	Profiles []Profile `json:"profiles"`
	// Models are the choices to offer for a session's model.
	Models Models `json:"models"`
	// Problem is a mistake in a file. The rest is then what was last read without one, or the defaults.
	Problem *Problem `json:"problem,omitempty"`
}

// Value returns what is in force for a key.
func (p Preferences) Value(key string) string { return p.Setting(key).Value }

// Setting returns one of the settings. It is empty for a key that the engine does not have.
func (p Preferences) Setting(key string) Setting {
	for _, setting := range p.Settings {
		if setting.Key == key {
			return setting
		}
	}
	return Setting{}
}

// The keys of the settings file.
const (
	KeyLanguage        = "language"
	KeyTheme           = "theme"
	KeyStartAtLogin    = "start_at_login"
	KeyTerminalApp     = "terminal_app"
	KeyTerminalCommand = "terminal_command"
	KeySendKey         = "send_key"
	KeyBusySend        = "busy_send"
	KeyNotifications   = "notifications"

	KeyPath              = "claude.path"
	KeyProfile           = "claude.profile"
	KeyModel             = "claude.model"
	KeyEffort            = "claude.effort"
	KeyMode              = "claude.mode"
	KeyAgentTeams        = "claude.agent_teams"
	KeyUnifiedTerminal   = "claude.unified_terminal"
	KeyTerminalHost      = "claude.terminal_host"
	KeyResumeLarge       = "claude.resume_large"
	KeyWorkspaceTrust    = "claude.workspace_trust"
	KeyMaxThinkingTokens = "claude.max_thinking_tokens"
	KeyCheckpoints       = "claude.checkpoints"
	KeyAdvancedOptions   = "claude.advanced_options"
)

// Values of the desktop app's settings.
const (
	ThemeSystem = "system"
	ThemeLight  = "light"
	ThemeDark   = "dark"

	SendWithEnter = "enter"
	// SendWithCtrlEnter is Cmd+Enter on macOS.
	SendWithCtrlEnter = "ctrl-enter"

	NotifyAll = "all"
	// NotifyNeedsYou leaves out finished turns.
	NotifyNeedsYou = "needs-you"
	NotifyOff      = "off"

	TerminalAuto = "auto"
	// TerminalCustom stands for the command in KeyTerminalCommand.
	TerminalCustom = "custom"
)

// TerminalApps lists the values of KeyTerminalApp, on all systems together.
var TerminalApps = []string{
	TerminalAuto, TerminalCustom, "terminal", "iterm2", "ghostty", "warp", "wezterm", "kitty", "alacritty", "gnome-terminal",
	"gnome-console", "ptyxis", "konsole", "xfce4-terminal", "foot", "xterm", "xdg-terminal-exec", "windows-terminal", "console",
}

package settings

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/internal/testing/claudetest"
)

func TestMain(m *testing.M) { claudetest.Main(m) }

// seat is a user at the settings window, on a real engine.
type seat struct {
	*uitest.User
	t      *testing.T
	world  *claudetest.World
	window *Window
}

func sitDown(t *testing.T, world *claudetest.World, page Page) *seat {
	world.Kaiwu("config", "set", "language", "en") // which also starts the engine
	s := &seat{User: uitest.New(t), t: t, world: world}
	engine := &client.Client{Home: world.KaiwuHome()}
	link := NewLink(t.Context(), engine, world.Env(), s.Do)
	go engine.Mirror(t.Context(), func(now client.State) { s.Do(func() { link.Learn(now) }) })
	s.Await("the settings", func() bool { return link.Preferences.Settings != nil })
	s.window = NewWindow(s.App, link)
	s.window.Show(page)
	s.Window = s.window.Frame
	s.Window.Resize(fyne.NewSize(900, 1500))
	return s
}

// use clicks the control at the right of the row with this label.
func (s *seat) use(label string) {
	s.t.Helper()
	s.See(label)
	s.ClickAt(fyne.NewPos(s.Window.Canvas().Size().Width-70, s.Find(label).Y+8))
}

func (s *seat) pick(label, option string) {
	s.t.Helper()
	s.use(label)
	s.Click(option)
}

// fill types into the field of a row, in place of what it holds.
func (s *seat) fill(label, value string) {
	s.t.Helper()
	s.See(label)
	canvas := s.Window.Canvas()
	s.Await("Tab to reach the field", func() bool {
		canvas.FocusNext()
		field, ok := canvas.Focused().(*ui.Entry)
		return ok && math.Abs(float64(s.App.Driver().AbsolutePositionForObject(field).Y-s.Find(label).Y)) < 20
	})
	s.Field().SetValue("")
	s.Type(value)
}

func (s *seat) saved(key, value string) {
	s.t.Helper()
	s.Await(key+" to be "+value, func() bool { return s.window.link.Preferences.Value(key) == value })
	if got := s.world.Kaiwu("config", "get", key); got != value {
		s.t.Errorf("%s is %q", key, got)
	}
}

func TestGeneralSavesAtOnceAndFollowsTheFile(t *testing.T) {
	s := sitDown(t, claudetest.NewWorld(t), General)
	s.pick("Theme", "Dark")
	s.saved(api.KeyTheme, "dark")
	s.use("Start at login")
	s.saved(api.KeyStartAtLogin, "true")
	s.pick("Terminal app", "Custom command")
	s.fill("Command", "xterm 'open")
	s.Press(fyne.KeyReturn)
	s.See("not one plain command")
	s.Type("' -e")
	s.window.Close()
	s.saved(api.KeyTerminalCommand, "xterm 'open' -e")

	s.window.Show("")
	file := s.world.KaiwuHome().SettingsFile()
	s.world.WriteFile(file, "language = 'en'\ntheme = 'dark'\nnotifications = 'sometimes'\n")
	s.See("line 3", "Dark", "Custom command")
	s.world.WriteFile(file, "language = 'zh-CN'\nnotifications = 'off'\n")
	s.See("通知", "关闭")
	s.SeeNo("settings.toml")

	s.world.Kaiwu("engine", "stop")
	s.See("正在重新连接")
	s.world.Kaiwu("config", "set", "busy_send", "queue")
	s.See("等这一轮结束再发送")
}

func TestTabScrollsToTheControl(t *testing.T) {
	s := sitDown(t, claudetest.NewWorld(t), General)
	const height = 480
	s.Window.Resize(fyne.NewSize(900, height))
	canvas, top := s.Window.Canvas(), s.Find("Theme").Y
	scrolled := false
	for _, move := range []func(){canvas.FocusNext, canvas.FocusPrevious} {
		for range 20 {
			move()
			control := canvas.Focused().(fyne.CanvasObject)
			if y := s.App.Driver().AbsolutePositionForObject(control).Y; y < 0 || y+control.Size().Height > height {
				t.Fatalf("the focus is on a %T at %v", control, y)
			}
			scrolled = scrolled || s.Find("Theme").Y < top
		}
	}
	if !scrolled {
		t.Error("the page never moved")
	}
}

func TestClaudePageShowsWhatIsInstalledAndKeepsRefusedText(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Check(os.RemoveAll(filepath.Join(world.Bin, "bundled")))
	world.WriteFile(filepath.Join(world.Bin, "zellij"), "#!/bin/sh\necho zellij 0.30.0\n")
	world.WriteFile(filepath.Join(world.Home, ".profile"), "export PATH='"+world.Getenv("PATH")+"'\n")
	s := sitDown(t, world, Claude)
	s.See(", logged in", "Automatic (tmux)", "zellij 0.30.0")
	s.pick("Terminal host", "zellij (unavailable)")
	s.Window.Canvas().Overlays().Remove(s.Window.Canvas().Overlays().Top())
	s.pick("Permission mode", "Plan only")
	s.saved(api.KeyMode, "plan")
	s.saved(api.KeyTerminalHost, "auto")

	s.fill("Maximum thinking tokens", "8k")
	s.Press(fyne.KeyReturn)
	s.See("Use a whole number")
	world.Kaiwu("config", "set", api.KeyMaxThinkingTokens, "5")
	s.saved(api.KeyMaxThinkingTokens, "5")
	if typed := s.Field().Value(); typed != "8k" {
		t.Errorf("the field holds %q", typed)
	}
	s.fill("Path", "/nowhere/claude")
	s.Press(fyne.KeyReturn)
	s.See("Claude Code cannot be used")
}

func TestTheUnifiedTerminalIsHiddenWhereItIsTurnedOff(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.WriteFile(world.Path("features.json"), "{}")
	world.Setenv("KAIWU_FEATURES", world.Path("features.json"))
	s := sitDown(t, world, Claude)
	if s.See("Workspace trust"); s.Sees("nified terminal") {
		t.Errorf("the page shows:\n%s", s.Text())
	}
}

func TestLogInRunsClaudesOwnLoginInTheChosenTerminal(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Unsetenv("ANTHROPIC_AUTH_TOKEN")
	terminal := world.Path("my terminal")
	world.WriteFile(terminal, "#!/bin/sh\necho \"$@\" > \"$0.ran\"\n")
	world.Kaiwu("config", "set", api.KeyTerminalApp, "custom")
	world.Kaiwu("config", "set", api.KeyTerminalCommand, "'"+terminal+"' -e")
	s := sitDown(t, world, Claude)
	s.See("not logged in")
	s.Click("Log in…")
	s.Await("the terminal", func() bool {
		ran, _ := os.ReadFile(terminal + ".ran")
		return strings.HasPrefix(string(ran), "-e ") && strings.HasSuffix(string(ran), "/claude auth login\n")
	})
}

func TestWithoutAKeyringTheEditorOffersAVariableAndKeepsItsTextThroughErrors(t *testing.T) {
	world := claudetest.NewWorld(t)
	world.Setenv("WORK_KEY", "made-up")
	world.Unsetenv("ANTHROPIC_AUTH_TOKEN")
	s := sitDown(t, world, Claude)
	s.See("not logged in")
	s.Click("Use a key or another backend…")
	s.Type("工作")
	s.See("No system keyring")
	s.fill("Variable", "WORK_KEY")
	s.fill("Base URL", "example")
	s.Click("Save")
	s.See("not a web address")

	s.Click("General")
	s.Click("Profiles")
	s.fill("Base URL", world.Model.URL())
	s.Click("Test connection")
	s.See("Connected.")
	s.Click("Save")
	s.See("Token from $WORK_KEY")
	s.saved(api.KeyProfile, "工作")
	s.pick("For new sessions", "Claude's own login")
	s.saved(api.KeyProfile, "")
	s.Click("Remove…")
	s.Click("Remove")
	s.See("Add profile")
	s.SeeNo("工作")
}

func TestOnlyAVariablesNameIsKeptOutOfTheKeyring(t *testing.T) {
	d := newDraft(api.Profile{Name: "work", Variables: []api.Variable{{Name: "KEPT"}, {Name: "TAKEN", From: "OTHER"}}})
	d.variables = append(d.variables, &draftVariable{"NEW", "$ecret"}, &draftVariable{})
	edit := d.edit()
	if got := edit.Profile.Variables; len(got) != 3 || got[1].From != "OTHER" || got[2].From != "" || edit.Secrets.Values["NEW"] != "$ecret" {
		t.Errorf("got %+v", edit)
	}
}

func TestNoPageShowsTheIDOfAMessage(t *testing.T) {
	s := sitDown(t, claudetest.NewWorld(t), General)
	for _, open := range []func(){
		func() { s.window.Show(General) }, func() { s.window.Show(Claude); s.See("Terminal host") },
		func() { s.window.Show(Profiles) }, func() { s.window.edit(api.Profile{Credential: api.APIKey}) },
	} {
		if open(); s.Sees("preferences.") || s.Sees("desktop.") {
			t.Errorf("the page shows:\n%s", s.Text())
		}
	}
	for _, key := range []struct{ id, key string }{
		{"language", api.KeyLanguage}, {"theme", api.KeyTheme}, {"busy_send", api.KeyBusySend}, {"notifications", api.KeyNotifications},
		{"host", api.KeyTerminalHost}, {"resume", api.KeyResumeLarge}, {"trust", api.KeyWorkspaceTrust},
	} {
		for _, option := range s.window.form.options(key.id, s.window.link.Preferences.Setting(key.key).Choices...) {
			if strings.HasPrefix(option.label, "preferences.") {
				t.Errorf("%s has no wording", option.label)
			}
		}
	}
}

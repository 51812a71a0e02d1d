package native

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func desktopWith(system string, env []string, installed ...string) Desktop {
	return Desktop{System: system, Env: env, Find: func(name string) string {
		if slices.Contains(installed, name) {
			return "/found/" + name
		}
		return ""
	}}
}

func (d Desktop) command(choice TerminalChoice, job Job) ([]string, error) {
	_, how, err := d.opening(choice, job)
	return how.argv, err
}

var attach = Job{Argv: []string{"/opt/kaiwu", "attach", "k7f3"}, Env: []string{"KAIWU_HOME=/h"}}

func TestEachTerminalAppGetsItsOwnCommand(t *testing.T) {
	const job = " /usr/bin/env KAIWU_HOME=/h /opt/kaiwu attach k7f3"
	for _, c := range []struct{ system, program, want string }{
		{"linux", "xdg-terminal-exec", "/found/xdg-terminal-exec" + job},
		{"linux", "ghostty", "/found/ghostty -e" + job},
		{"linux", "wezterm", "/found/wezterm start --" + job},
		{"linux", "kitty", "/found/kitty" + job},
		{"linux", "alacritty", "/found/alacritty -e" + job},
		{"linux", "foot", "/found/foot" + job},
		{"linux", "gnome-terminal", "/found/gnome-terminal --" + job},
		{"linux", "kgx", "/found/kgx --" + job},
		{"linux", "xfce4-terminal", "/found/xfce4-terminal -x" + job},
		{"linux", "xterm", "/found/xterm -e" + job},
		{"darwin", "kitty.app", "/usr/bin/open -n -a /found/kitty.app --args" + job},
		{"windows", "wt.exe", "/found/wt.exe --window new new-tab -- /opt/kaiwu attach k7f3"},
	} {
		got, err := desktopWith(c.system, []string{"WAYLAND_DISPLAY=wayland-0"}, c.program).command(TerminalChoice{}, attach)
		if err != nil || !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s on %s: got %q, %v; want %s", c.program, c.system, got, err, c.want)
		}
	}
}

func TestDetectionPrefersWhatTheUserChose(t *testing.T) {
	for _, c := range []struct{ env, installed, want string }{
		{"", "xterm konsole", "konsole"},
		{"XDG_CURRENT_DESKTOP=KDE", "gnome-terminal konsole", "konsole"},
		{"XDG_CURRENT_DESKTOP=ubuntu:GNOME", "kgx konsole", "gnome-console"},
		{"XDG_CURRENT_DESKTOP=KDE", "konsole kitty", "kitty"},
		{"", "kitty xdg-terminal-exec", "xdg-terminal-exec"},
		{"TERMINAL=/usr/bin/xterm", "kitty xdg-terminal-exec xterm", "xterm"},
		{"DISPLAY=:0", "foot xterm", "xterm"},
	} {
		if got := desktopWith("linux", []string{c.env}, strings.Fields(c.installed)...).Terminals(); got[0] != c.want {
			t.Errorf("%s with %s: got %v, want %s first", c.env, c.installed, got, c.want)
		}
	}
}

func TestAChosenTerminalIsUsedOrReportedMissing(t *testing.T) {
	desktop := desktopWith("linux", nil, "kitty", "xterm", "st")
	if got, _ := desktop.command(TerminalChoice{App: "xterm"}, attach); got[0] != "/found/xterm" {
		t.Errorf("chosen app: %q", got)
	}
	if got, _ := desktop.command(TerminalChoice{Custom: []string{"st", "-e"}}, attach); !slices.Equal(got[:3], []string{"/found/st", "-e", "/usr/bin/env"}) {
		t.Errorf("custom command: %q", got)
	}
	for _, missing := range []TerminalChoice{{App: "konsole"}, {Custom: []string{"urxvt"}}} {
		if _, err := desktop.command(missing, attach); !errors.Is(err, ErrNoTerminal) {
			t.Errorf("%v: got %v", missing, err)
		}
	}
}

func TestPathsNeverEnterAnAppleScript(t *testing.T) {
	job := Job{Argv: []string{`/Users/王 "小明"/it's/kaiwu`, "attach", "k7f3"}, Env: []string{"KAIWU_HOME=/a $b"}}
	for _, app := range []string{"Terminal.app", "iTerm.app"} {
		got, err := desktopWith("darwin", nil, app).command(TerminalChoice{}, job)
		if err != nil || strings.Contains(got[2], "kaiwu") || !slices.Equal(got[4:], slices.Concat(job.Env, job.Argv)) {
			t.Errorf("%s: got %q, %v", app, got, err)
		}
	}
}

func TestWindowsTerminalTakesASemicolonAsText(t *testing.T) {
	got, _ := desktopWith("windows", nil, "wt.exe").command(TerminalChoice{}, Job{Argv: []string{`C:\a;b\kaiwu.exe`}})
	if last := got[len(got)-1]; last != `C:\a\;b\kaiwu.exe` {
		t.Errorf("got %s", last)
	}
}

func TestWithoutWindowsTerminalTheJobGetsAConsoleOfItsOwn(t *testing.T) {
	_, how, err := desktopWith("windows", nil, "conhost.exe").opening(TerminalChoice{}, attach)
	if err != nil || how.kind != getsConsole || !slices.Equal(how.argv, attach.Argv) {
		t.Errorf("got %+v, %v", how, err)
	}
}

package native

import (
	"errors"
	"slices"
	"testing"

	"kaiwu/engine/api"
)

func TestACustomCommandIsSplitAndNeverRun(t *testing.T) {
	for _, c := range []struct {
		system, command string
		want            []string
	}{
		{"linux", `'/opt/my term/run' --title "a; b" $HOME -e`, []string{"/opt/my term/run", "--title", "a; b", "$HOME", "-e"}},
		{"windows", `"C:\Program Files\term.exe" C:\new -e`, []string{`C:\Program Files\term.exe`, `C:\new`, "-e"}},
		{"linux", "", nil}, {"linux", "xterm 'open", nil}, {"linux", "xterm; ls", nil}, {"linux", "xterm | cat", nil},
	} {
		if got, err := splitCommand(c.system, c.command); !slices.Equal(got, c.want) || errors.Is(err, ErrBadCommand) != (c.want == nil) {
			t.Errorf("%s: got %q, %v", c.command, got, err)
		}
	}
}

func TestTheSettingAllowsExactlyTheKnownTerminalApps(t *testing.T) {
	known := []string{api.TerminalAuto, api.TerminalCustom}
	for _, app := range slices.Concat(unixTerminals, macTerminals, windowsTerminals) {
		known = append(known, app.id)
	}
	slices.Sort(known)
	if allowed := slices.Sorted(slices.Values(api.TerminalApps)); !slices.Equal(slices.Compact(known), allowed) {
		t.Errorf("the setting allows %q", allowed)
	}
}

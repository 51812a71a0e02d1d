package daemon

import "testing"

func TestAProcessLeavesItsScopeOnlyToLiveLonger(t *testing.T) {
	const user = "0::/user.slice/user-1000.slice/"
	for _, c := range []struct {
		name, cgroups string
		lingers, want bool
	}{
		{"an app on GNOME", user + "user@1000.service/app.slice/app-gnome-kaiwu-41.scope\n", false, true},
		{"a terminal's tab", user + "user@1000.service/app.slice/app-org.gnome.Terminal.slice/vte-spawn-1.scope\n", false, true},
		{"the older cgroups", "4:memory:/user.slice\n1:name=systemd:/user.slice/user-1000.slice/user@1000.service/a.scope\n", false, true},
		{"over ssh", user + "session-7.scope\n", false, false},
		{"over ssh, lingering", user + "session-7.scope\n", true, true},
		{"after su from another user", "0::/user.slice/user-10001.slice/user@10001.service/app.slice/a.scope\n", true, false},
		{"a system service", "0::/system.slice/cron.service\n", true, false},
		{"no systemd", "0::/\n", false, false},
	} {
		if got := outlivesInScope(c.cgroups, 1000, c.lingers); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

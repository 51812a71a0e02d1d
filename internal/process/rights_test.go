package process

import "testing"

func TestOnlyTheSameUsersPlainDesktopLendsItsRights(t *testing.T) {
	plain, elevated := rights{user: "S-1-5-21-1001"}, rights{user: "S-1-5-21-1001", elevated: true}
	for _, c := range []struct {
		name         string
		own, desktop rights
		want         bool
	}{
		{"run as administrator", elevated, plain, true},
		{"an ordinary shell", plain, plain, false},
		{"an account that is always elevated", elevated, elevated, false},
		{"a plain shell on an elevated desktop", plain, elevated, false},
		{"elevated as another account", rights{user: "S-1-5-21-500", elevated: true}, plain, false},
		{"users that cannot be read", rights{elevated: true}, rights{}, false},
	} {
		if got := c.own.exceed(c.desktop); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

package launch

import (
	"path/filepath"
	"testing"
)

func TestWhatMakesAnotherBackend(t *testing.T) {
	home := t.TempDir()
	with := func(variables ...string) string {
		return BackendFingerprint(append(variables, "CLAUDE_CONFIG_DIR="+home), "")
	}
	check := func(what, stored, now string, same bool) {
		t.Helper()
		if SameBackend(stored, now) != same {
			t.Errorf("%s: the same backend is %t", what, !same)
		}
	}
	const bedrock = "CLAUDE_CODE_USE_BEDROCK=1"
	check("an AWS profile for other work", with(), with("AWS_PROFILE=a"), true)
	check("an AWS profile on Bedrock", with(bedrock, "AWS_PROFILE=a"), with(bedrock, "AWS_PROFILE=b"), false)
	check("an Anthropic profile", with(), with("ANTHROPIC_PROFILE=a"), false)
	check("secrets that were withheld", with()+"+inline", with(), false)

	plain, fromShell := with(), with("ANTHROPIC_BASE_URL=http://a")
	write(t, filepath.Join(home, "settings.json"), `{"env":{"EDITOR":"vi","ANTHROPIC_BASE_URL":"http://a"}}`)
	check("an endpoint in the settings", plain, with(), false)
	check("an endpoint that moved into the settings", fromShell, with(), true)

	write(t, filepath.Join(home, ".claude.json"), `{"oauthAccount":{"accountUuid":"me","organizationUuid":"work"}}`)
	atWork := with()
	write(t, filepath.Join(home, ".claude.json"), `{"oauthAccount":{"accountUuid":"me","organizationUuid":"own"}}`)
	check("another organisation", atWork, with(), false)
}

func TestFingerprintsThatWereStoredWithOnePartStillMatch(t *testing.T) {
	const stored = "c426a47f"
	env := []string{"CLAUDE_CONFIG_DIR=/nowhere", "ANTHROPIC_BASE_URL=http://a"}
	if now := BackendFingerprint(env, ""); !SameBackend(stored, now) {
		t.Errorf("the same backend is now %s", now)
	}
	if SameBackend(stored, BackendFingerprint(env[:1], "")) {
		t.Error("another backend matches")
	}
}

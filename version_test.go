package kaiwu

import (
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func TestVersionIsTheOneThatPackagesGet(t *testing.T) {
	var app struct{ Details struct{ Version string } }
	if err := toml.Unmarshal([]byte(metadata), &app); err != nil {
		t.Fatal(err)
	}
	if Version() == "" || Version() != app.Details.Version {
		t.Fatalf("Version() is %q, but FyneApp.toml says %q", Version(), app.Details.Version)
	}
}

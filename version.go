// Package kaiwu gives both executables the version in FyneApp.toml, however they are built.
package kaiwu

import (
	_ "embed"
	"strings"
)

//go:embed FyneApp.toml
var metadata string

// Version returns the version number, such as 1.2.0.
func Version() string {
	_, rest, _ := strings.Cut(metadata, `Version = "`)
	version, _, _ := strings.Cut(rest, `"`)
	return version
}

package settings

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"kaiwu/engine/api"
)

// FeaturesVariable names a file of feature flags. A system-wide file takes precedence.
const FeaturesVariable = "KAIWU_FEATURES"

// Features are what the deployment allows.
type Features struct {
	UnifiedTerminal bool
	RuntimeControl  bool
	// Why says where the declaration came from, or why it could not be read.
	Why api.Problem
}

// LoadFeatures returns the flags in force for a caller with this environment. In doubt a flag is off.
func LoadFeatures(env []string) Features { return loadFeatures(systemFeaturesFile(), env) }

func systemFeaturesFile() string {
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(os.Getenv("ProgramData"), "Kaiwu", "features.json")
	case "darwin":
		return "/Library/Application Support/Kaiwu/features.json"
	}
	return "/etc/kaiwu/features.json"
}

func loadFeatures(systemFile string, env []string) Features {
	if _, err := os.Lstat(systemFile); !errors.Is(err, fs.ErrNotExist) {
		return readFeatures(systemFile)
	}
	named := ""
	for _, variable := range env {
		if path, found := strings.CutPrefix(variable, FeaturesVariable+"="); found {
			named = path
		}
	}
	if named != "" {
		return readFeatures(named)
	}
	return Features{UnifiedTerminal: true, RuntimeControl: true, Why: *FeaturesBuiltIn.Err()}
}

func readFeatures(path string) Features {
	var flags struct {
		UnifiedTerminal flag `json:"providers.claude.unifiedTerminal"`
		RuntimeControl  flag `json:"providers.claude.unifiedTerminal.tuiRuntimeControl"`
	}
	text, _, err := readText(path)
	if err == nil {
		err = json.Unmarshal(text, &flags)
	}
	if err != nil {
		return Features{Why: *FeaturesUnreadable.With(api.Args{Path: path, Detail: cause(err)})}
	}
	return Features{
		UnifiedTerminal: bool(flags.UnifiedTerminal),
		RuntimeControl:  bool(flags.UnifiedTerminal && flags.RuntimeControl),
		Why:             *FeaturesFromFile.With(api.Args{Path: path}),
	}
}

// flag is on for JSON's true and off for any other value.
type flag bool

func (f *flag) UnmarshalJSON(value []byte) error {
	*f = string(value) == "true"
	return nil
}

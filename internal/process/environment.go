package process

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// These work on another process's environment, as a list of NAME=value.

func named(variable, name string) bool {
	own, _, _ := strings.Cut(variable, "=")
	return own == name || (runtime.GOOS == "windows" && strings.EqualFold(own, name))
}

// Getenv returns the value of a variable, or "".
func Getenv(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if named(variable, name) {
			return variable[min(len(name)+1, len(variable)):]
		}
	}
	return ""
}

// Unsetenv returns a copy of env without the variables of these names.
func Unsetenv(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return named(variable, name) })
	})
}

// Setenv returns a copy of env with these NAME=value in place of any of the same name.
func Setenv(env []string, variables ...string) []string {
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		env = append(Unsetenv(env, name), variable)
	}
	return env
}

// Only returns the variables of these names. It is never nil, which exec would take to mean all of this process's.
func Only(env []string, names ...string) []string {
	kept := []string{}
	for _, name := range names {
		if value := Getenv(env, name); value != "" {
			kept = append(kept, name+"="+value)
		}
	}
	return kept
}

// Locale returns the variables that say how text is encoded.
func Locale(env []string) []string { return Only(env, "LANG", "LC_CTYPE", "LC_ALL", "LOCALE_ARCHIVE") }

// LookPath finds a program on env's PATH or, after "~/", in its home. It never looks in a relative folder.
func LookPath(program string, env []string) (string, error) {
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = filepath.Join(Home(env), rest)
	}
	if filepath.IsAbs(program) {
		return exec.LookPath(program)
	}
	for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: os.ErrNotExist}
}

// Home returns env's home folder, or else this process's. It goes by the same variable as os.UserHomeDir and Claude Code:
// on Windows, a HOME that Git Bash or a company's network has set does not count.
func Home(env []string) string {
	variable := "HOME"
	if runtime.GOOS == "windows" {
		variable = "USERPROFILE"
	}
	own, _ := os.UserHomeDir()
	return cmp.Or(Getenv(env, variable), own)
}

package app

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kaiwu/app/pane"
	"kaiwu/app/uitest"
	"kaiwu/assets"
	"kaiwu/engine/api"
)

// named finds the messages that the code names outright.
var named = regexp.MustCompile(`(?:Say\(|SayWith\(|\.say\(|\.item\(|command\(|caption\(|explain\(option, |(?:add|sessionButton)\(ui\.\w+, )"([\w.]+)"[,)]|"desktop\.([\w.]+)"|"((?:group|tray)\.\w+)"`)

func TestEveryMessageTheAppNamesExistsInBothLanguages(t *testing.T) {
	ids := []string{"asks_permission", "asks_plan", "asks_trust", "asks_question",
		"image_loading", "image_missing", "image_unreadable", "image_too_large", "severity.high", "severity.medium", "severity.low"}
	for _, area := range api.Areas {
		ids = append(ids, "area."+string(area))
	}
	ids = append(ids, "add_comment", "plain_text", "worktree.keep", "worktree.discard", "worktree_means.keep", "worktree_means.discard")
	for _, side := range pane.Sides {
		ids = append(ids, "pane_side."+string(side))
	}
	for _, mode := range api.Modes {
		ids = append(ids, "mode."+string(mode))
	}
	for _, effort := range api.Efforts {
		ids = append(ids, "effort."+string(effort))
	}
	for _, delivery := range api.Deliveries {
		ids = append(ids, "delivery."+string(delivery), "delivery_means."+string(delivery))
	}
	for _, kind := range api.RunKinds {
		ids = append(ids, "run."+string(kind), "run_is."+string(kind), "run_means."+string(kind), "run_hint."+string(kind))
	}
	for _, runtime := range []api.Runtime{api.Terminal, api.SDK, api.Legacy} {
		ids = append(ids, "runtime."+string(runtime), "runtime_means."+string(runtime))
	}
	for _, folder := range []string{".", "../tray", "../cmd/kaiwu-desktop"} {
		sources := os.DirFS(folder)
		err := fs.WalkDir(sources, ".", func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(sources, path)
			for _, match := range named.FindAllStringSubmatch(string(source), -1) {
				ids = append(ids, strings.Join(match[1:], ""))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(ids) < 100 {
		t.Fatalf("only %d messages were found in the code", len(ids))
	}
	for _, language := range []string{"en", "zh-CN"} {
		words := assets.Open(func() string { return language })
		for _, id := range ids {
			if id = "desktop." + id; words.Text(id) == id {
				t.Errorf("%s lacks %s", language, id)
			}
		}
	}
}

func TestTheWindowAdvisesNoFlagOfTheCommandLine(t *testing.T) {
	screen, flag := uitest.New(t).Screen, regexp.MustCompile(`--[a-z]+`)
	sources, _ := filepath.Glob("../engine/api/*.go")
	var codes []api.Code
	for _, path := range sources {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`Code += "([\w.]+)"`).FindAllSubmatch(source, -1) {
			codes = append(codes, api.Code(match[1]))
		}
	}
	if !slices.Contains(codes, api.OtherBackend) {
		t.Fatalf("the search for codes is broken: it found %v", codes)
	}
	for _, language := range []string{"en", "zh-CN"} {
		screen.Words = assets.Open(func() string { return language })
		for _, code := range codes {
			if words := screen.Explain(code.Err()); flag.MatchString(words) && code != api.HooksSilent { // those are Claude's own
				t.Errorf("%s reads %q", code, words)
			}
		}
	}
}

package assets

import (
	"go/ast"
	"io/fs"
	"maps"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"

	"kaiwu/engine/api"
)

var languages = []string{"en", "zh-CN"}

func messagesIn(t *testing.T, language string) map[string]*i18n.Message {
	t.Helper()
	messages := map[string]*i18n.Message{}
	files, _ := fs.Glob(locales, "locales/*."+language+".toml")
	for _, name := range files {
		text, _ := locales.ReadFile(name)
		file, err := i18n.ParseMessageFileBytes(text, name, map[string]i18n.UnmarshalFunc{"toml": toml.Unmarshal})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, message := range file.Messages {
			if messages[message.ID] != nil {
				t.Errorf("%s: %s is in another file too", name, message.ID)
			}
			messages[message.ID] = message
		}
	}
	if len(messages) == 0 {
		t.Fatalf("there are no messages in %s", language)
	}
	return messages
}

// argumentsOf returns the fields that a message's general form refers to.
func argumentsOf(message *i18n.Message) []string {
	var fields []string
	for _, action := range regexp.MustCompile(`{{.*?}}`).FindAllString(message.Other, -1) {
		fields = append(fields, regexp.MustCompile(`\.[A-Z]\w*`).FindAllString(action, -1)...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func TestBothLanguagesHaveTheSameMessagesAndArguments(t *testing.T) {
	english, chinese := messagesIn(t, "en"), messagesIn(t, "zh-CN")
	for id := range chinese {
		if english[id] == nil {
			t.Errorf("%s is missing in English", id)
		}
	}
	for id, message := range english {
		if chinese[id] == nil {
			t.Errorf("%s is missing in Chinese", id)
		} else if en, zh := argumentsOf(message), argumentsOf(chinese[id]); !slices.Equal(en, zh) {
			t.Errorf("%s uses %v in English and %v in Chinese", id, en, zh)
		}
	}
}

func TestEveryMessageRenders(t *testing.T) {
	for _, language := range languages {
		catalog := Open(func() string { return language })
		for id := range messagesIn(t, language) {
			for count := range 3 {
				if text := catalog.Format(id, api.Args{Name: "n", Path: "p", Value: "v", Choices: "c", Detail: "d", Count: count}); text == id || text == id+": d" {
					t.Errorf("%s does not render in %s with a count of %d", id, language, count)
				}
			}
		}
	}
}

func TestEveryCodeHasAWording(t *testing.T) {
	codes := declared(t, reflect.TypeFor[api.Code]().Name())
	if !slices.Contains(codes, string(api.EngineGone)) {
		t.Fatalf("the search for codes is broken: it found %v", codes)
	}
	for _, state := range declared(t, reflect.TypeFor[api.State]().Name()) {
		codes = append(codes, "state."+state)
	}
	for _, reason := range declared(t, reflect.TypeFor[api.Reason]().Name()) {
		codes = append(codes, "held."+reason)
	}
	for _, step := range api.Steps {
		codes = append(codes, "live.step."+string(step))
	}
	english := messagesIn(t, "en")
	for _, code := range codes {
		if english[code] == nil {
			t.Errorf("%s has no wording", code)
		}
	}
}

// declared returns the values of all constants in the module that have this type of package api.
func declared(t *testing.T, typeName string) []string {
	t.Helper()
	return slices.Sorted(maps.Values(constants(productFiles(t), typeName)))
}

func isAPIType(file *ast.File, expression ast.Expr, typeName string) bool {
	switch named := expression.(type) {
	case *ast.Ident:
		return file.Name.Name == "api" && named.Name == typeName
	case *ast.SelectorExpr:
		from, ok := named.X.(*ast.Ident)
		return ok && from.Name == "api" && named.Sel.Name == typeName
	}
	return false
}

func TestTheSystemsLanguageAppliesUnlessOneIsChosen(t *testing.T) {
	for _, name := range []string{"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"} {
		t.Setenv(name, "zh_CN.UTF-8")
	}
	if got := choose("en"); got != "en" {
		t.Errorf("English was chosen, and %s applies", got)
	}
	if got := choose("system"); got != "zh-CN" && runtime.GOOS == "linux" { // elsewhere the desktop decides, not variables
		t.Errorf("on a Chinese system %s applies", got)
	}
}

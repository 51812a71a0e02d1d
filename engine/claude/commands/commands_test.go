package commands

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"kaiwu/assets"
	"kaiwu/engine/api"
)

func TestCommandsAndSkillsAreListedWithTheirDescriptions(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"project/.claude/commands/db/reset.md": {Data: []byte("\ufeff---\r\ndescription: \"重置: 数据库\"\r\n---\r\nDrop it all.\r\n")},
		"project/.claude/commands/notes.txt":   {Data: []byte("no command")},
		"project/.claude/commands/broken.md":   {Data: []byte("---\ndescription: [\n---\n# Its heading\n")},
		"user/skills/ship/SKILL.md":            {Data: []byte("---\ndescription: >\n  Ship\n  it\n---\n")},
		"user/skills/background-only/SKILL.md": {Data: []byte("---\nuser-invocable: false\n---\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	got := slices.DeleteFunc(List(root+"/user", root+"/project"), func(command api.Command) bool { return command.BuiltIn })
	want := []api.Command{{Name: "broken", Description: "Its heading"}, {Name: "db:reset", Description: "重置: 数据库"}, {Name: "ship", Description: "Ship it"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryBuiltInCommandIsDescribed(t *testing.T) {
	words := assets.Open(func() string { return "en" })
	listed := List(t.TempDir(), t.TempDir())
	if len(listed) != len(BuiltIn) {
		t.Fatalf("listed %v", listed)
	}
	for _, command := range listed {
		if words.Command(command).Description == "command."+command.Name {
			t.Errorf("/%s has no description", command.Name)
		}
	}
}

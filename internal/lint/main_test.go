package main

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestOnlyClaudesOwnPackagesMaySpellItOut(t *testing.T) {
	code := &fstest.MapFile{Data: []byte("package p\n\n// Opus is only a comment.\ntype in struct{ Path string `json:\"file_path\"` }\n\nconst tool, plain = \"Bash\", \"a bash script\"\n")}
	findings, err := check(fstest.MapFS{"app/row.go": code, "app/row_test.go": code, "engine/claude/tools/tools.go": code})
	if err != nil || len(findings) != 2 || !strings.HasPrefix(findings[0], "app/row.go:4:") || !strings.Contains(findings[1], `"Bash" is a tool`) {
		t.Errorf("found %q, %v", findings, err)
	}
}

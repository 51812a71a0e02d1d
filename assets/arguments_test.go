package assets

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// productFiles parses all source of the module but its tests.
func productFiles(t *testing.T) (files []*ast.File) {
	t.Helper()
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		files = append(files, file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// constants returns the value of each constant that has this type of package api, by its name as in "api.NotRunning".
func constants(files []*ast.File, typeName string) map[string]string {
	values := map[string]string{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || !isAPIType(file, spec.Type, typeName) {
				continue
			}
			for i, value := range spec.Values {
				if literal, ok := value.(*ast.BasicLit); ok {
					values[file.Name.Name+"."+spec.Names[i].Name], _ = strconv.Unquote(literal.Value)
				}
			}
		}
	}
	return values
}

// problemIn reads a call such as api.NotRunning.With(api.Args{Name: name}). The code is empty for any other node.
func problemIn(file *ast.File, node ast.Node) (code string, given []string) {
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return "", nil
	}
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	args, isLiteral := call.Args[0].(*ast.CompositeLit)
	if !isMethod || !isLiteral || method.Sel.Name != "With" {
		return "", nil
	}
	for _, element := range args.Elts {
		given = append(given, "."+types.ExprString(element.(*ast.KeyValueExpr).Key))
	}
	if code = types.ExprString(method.X); !strings.Contains(code, ".") {
		code = file.Name.Name + "." + code
	}
	return code, given
}

// assignedIn returns the arguments that a file adds to a problem afterwards, as in problem.Args.Path = path.
func assignedIn(file *ast.File) (fields []string) {
	for node := range ast.Preorder(file) {
		if assignment, ok := node.(*ast.AssignStmt); ok {
			for _, target := range assignment.Lhs {
				if _, field, found := strings.Cut(types.ExprString(target), ".Args"); found {
					fields = append(fields, field)
				}
			}
		}
	}
	return fields
}

func TestProblemsAreGivenTheArgumentsThatTheirWordingUses(t *testing.T) {
	files, english, checked := productFiles(t), messagesIn(t, "en"), 0
	codes := constants(files, "Code")
	for _, file := range files {
		later := assignedIn(file)
		for node := range ast.Preorder(file) {
			name, given := problemIn(file, node)
			given = append(given, later...)
			if message := english[codes[name]]; message != nil {
				checked++
				for _, used := range argumentsOf(message) {
					if !slices.Contains(given, used) && !strings.Contains(message.Other, "{{if "+used) {
						t.Errorf("in package %s, %s is given %v, and its wording uses %s", file.Name.Name, name, given, used)
					}
				}
			}
		}
	}
	if checked < 100 {
		t.Errorf("the search for problems is broken: it found %d", checked)
	}
}

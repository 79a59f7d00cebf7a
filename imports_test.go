package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The layers, top first. A folder's subfolders belong to it. Code may import what is in a
// lower layer or in its own folder, never what is beside or above it.
var layers = [][]string{
	{"bench"},
	{"e2e"},
	{"."},
	{"app/apptest"},
	{"app/cli"},
	{"app/server"},
	{"app/web", "app/demo", "jobs"},
	{"app/hub"},
	{"db", "app/forge", "app/send", "app/payload", "views"},
	{"app/config"},
	{"app/input"},
	{"app/rules", "app/markdown", "static"},
	{"app/model"},
}

// What a folder may not import although it lies below.
var forbidden = map[string][]string{
	"app/web":  {"db"},
	"app/demo": {"db"},
	"app/hub":  {"views"},
	"views":    {"app/config"},
}

func folderOf(pkg string) (folder string, layer int) {
	for layer, folders := range layers {
		for _, folder := range folders {
			if pkg == folder || strings.HasPrefix(pkg, folder+"/") {
				return folder, layer
			}
		}
	}
	return "", -1
}

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	err := filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		from, fromLayer := folderOf(filepath.ToSlash(filepath.Dir(file)))
		if fromLayer < 0 {
			t.Errorf("%s is in no layer: give its folder one", file)
			return nil
		}
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range source.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			pkg, ours := strings.CutPrefix(path, "belfry/")
			to, toLayer := folderOf(pkg)
			if ours && to != from && (toLayer <= fromLayer || slices.Contains(forbidden[from], to)) {
				t.Errorf("%s imports %s", file, path)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

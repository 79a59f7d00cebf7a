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

// The layers, top first. A subfolder that is not listed belongs to its parent. Code may import
// what is in a lower layer or in its own folder, never what is beside or above it.
var layers = [][]string{
	{"bench"},
	{"e2e"},
	{"."},
	{"app/apptest"},
	{"app/cli"},
	{"app/server"},
	{"app/web", "app/demo", "jobs"},
	{"app/web/api"},
	{"app/web/router"},
	{"app/hub"},
	{"app/hub/ops"},
	{"app/hub/conversation"},
	{"app/hub/paths"},
	{"app/hub/personal"},
	{"app/hub/connection"},
	{"app/hub/ingest"},
	{"app/hub/browse"},
	{"app/hub/local"},
	{"app/hub/branch"},
	{"app/hub/inbox"},
	{"app/hub/bot"},
	{"app/hub/account"},
	{"app/hub/activity"},
	{"app/hub/webhook"},
	{"app/hub/notify"},
	{"app/hub/live"},
	{"app/hub/access"},
	{"db", "app/forge", "app/send", "app/payload", "views"},
	{"app/config"},
	{"app/input"},
	{"app/rules", "app/chat", "app/relay", "app/markdown", "static"},
	{"app/filter", "app/netfault"},
	{"app/model"},
}

// What a folder and its subfolders may not import, although it lies below.
var forbidden = map[string][]string{
	"app/web":     {"db"},
	"app/web/api": {"views"},
	"app/demo":    {"db"},
	"app/hub":     {"views"},
	"jobs":        {"app/hub"}, // a job takes the services that it uses
	"views":       {"app/config"},
}

func isWithin(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// folderOf is the innermost listed folder that holds a package.
func folderOf(pkg string) (folder string, layer int) {
	layer = -1
	for i, folders := range layers {
		for _, listed := range folders {
			if isWithin(pkg, listed) && len(listed) > len(folder) {
				folder, layer = listed, i
			}
		}
	}
	return folder, layer
}

func isForbidden(from, to string) bool {
	for folder, imports := range forbidden {
		if isWithin(from, folder) && slices.Contains(imports, to) {
			return true
		}
	}
	return false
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
			if ours && to != from && (toLayer <= fromLayer || isForbidden(from, to)) {
				t.Errorf("%s imports %s", file, path)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

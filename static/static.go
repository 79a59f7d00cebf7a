// Package static holds the files that pages load, built into the binary.
//
// The parts in css/ are joined into app.css and those in js/ into app.js, in
// the order of their names. The scripts in a folder of js/ share one scope.
// The Octicons in icons/ become the sprite icons.svg.
// The files in lib/ (htmx 4.0.1 and the Latin part of Inter, beside their
// licences) and in images/ are served as they are.
package static

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

//go:embed css js icons lib images
var sources embed.FS

var files = sync.OnceValue(func() map[string][]byte {
	files := map[string][]byte{
		"app.css":   join("css/*.css", unchanged),
		"app.js":    scripts(),
		"icons.svg": fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg">%s</svg>`, join("icons/*.svg", symbol)),
	}
	for _, name := range append(glob("lib/*"), glob("images/*")...) {
		files[name] = read(name)
	}
	return files
})

// version is a hash of every file. One for all, as a folder in the address,
// lets the stylesheet name the font by a relative address.
var version = sync.OnceValue(func() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files())) {
		hash.Write(files()[name])
	}
	return hex.EncodeToString(hash.Sum(nil)[:5])
})

// URL is the path of a file such as "app.css" or "images/logo.svg". It changes
// when the content does.
func URL(name string) string { return "/static/" + version() + "/" + name }

func join(pattern string, wrap func(name string, part []byte) []byte) []byte {
	var whole []byte
	for _, name := range glob(pattern) {
		whole = append(whole, wrap(name, read(name))...)
	}
	return whole
}

func unchanged(_ string, part []byte) []byte { return part }

// scripts keeps the names of each script, or folder of scripts, from the others.
func scripts() (whole []byte) {
	for _, pattern := range glob("js/*") {
		if path.Ext(pattern) == "" {
			pattern += "/*.js"
		}
		whole = fmt.Appendf(whole, "(() => {\n\"use strict\";\n%s})();\n", join(pattern, unchanged))
	}
	return whole
}

func symbol(name string, icon []byte) []byte {
	_, shapes, _ := bytes.Cut(bytes.TrimSpace(icon), []byte(">"))
	return fmt.Appendf(nil, `<symbol id="%s" viewBox="0 0 16 16">%s</symbol>`,
		strings.TrimSuffix(path.Base(name), ".svg"), bytes.TrimSuffix(shapes, []byte("</svg>")))
}

// Neither glob nor read can fail: the patterns are fixed and the files embedded.
func glob(pattern string) []string {
	names, _ := fs.Glob(sources, pattern)
	return names
}

func read(name string) []byte {
	content, _ := sources.ReadFile(name)
	return content
}

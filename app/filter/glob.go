package filter

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// In a glob, * stands for any part of one name, ** for any number of folders, and ? for one
// character. Brackets and braces stand for themselves, since many paths have them.

const wildcards = "*?"

var escaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// GlobMatches tells whether a glob matches any of the names, which are given one to a line.
func GlobMatches(glob, names string) bool {
	literal := LiteralOf(glob)
	for names != "" {
		at := strings.Index(names, literal)
		if at < 0 {
			return false
		}
		var name string
		name, names, _ = strings.Cut(names[strings.LastIndexByte(names[:at], '\n')+1:], "\n")
		if doublestar.MatchUnvalidated(escaper.Replace(glob), name) {
			return true
		}
	}
	return false
}

// LiteralOf is a text that stands in every name that the glob matches. Looking for it first is much faster.
func LiteralOf(glob string) (longest string) {
	for glob != "" {
		part := glob
		if at := strings.IndexAny(glob, wildcards); at >= 0 {
			part = glob[:at]
		}
		glob = glob[min(len(part)+1, len(glob)):]
		if part = strings.Trim(part, "/"); len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

// pathGlob follows CODEOWNERS: a pattern without a slash before its end matches in any folder, and the name of a folder matches all that is in it.
func pathGlob(value string) string {
	isAnchored := strings.Contains(strings.TrimRight(value, "/"), "/")
	names := strings.FieldsFunc(strings.TrimPrefix(value, "./"), func(r rune) bool { return r == '/' })
	if len(names) == 0 || strings.HasSuffix(value, "/") || !strings.ContainsAny(names[len(names)-1], wildcards) {
		names = append(names, "**")
	}
	if !isAnchored {
		names = append([]string{"**"}, names...)
	}
	return joinGlob(names)
}

func branchGlob(value string) string { return joinGlob(strings.Split(value, "/")) }

// repoGlob lets a name without an owner match under any owner.
func repoGlob(value string) string {
	names := strings.Split(lower(strings.Trim(value, "/")), "/")
	if len(names) == 1 {
		names = []string{"**", names[0]}
	}
	return joinGlob(names)
}

func orgGlob(value string) string {
	return joinGlob(append(strings.Split(lower(strings.Trim(value, "/@")), "/"), "**"))
}

// joinGlob reads "**.go" as GitHub's workflows do, and makes one of several ** in a row.
func joinGlob(names []string) string {
	var glob []string
	for _, name := range names {
		rest := strings.TrimLeft(name, "*")
		if !strings.HasPrefix(name, "**") {
			glob = append(glob, name)
			continue
		}
		if len(glob) == 0 || glob[len(glob)-1] != "**" {
			glob = append(glob, "**")
		}
		if rest != "" {
			glob = append(glob, "*"+rest)
		}
	}
	return strings.Join(glob, "/")
}

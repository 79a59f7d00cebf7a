package filter

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// In a glob, * stands for any part of one name, ** for any number of folders, and ? for one
// character. Brackets and braces stand for themselves, since many paths have them.

const wildcards = "*?"

var escaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// GlobMatches tells whether a glob matches any of the names, which are given one to a line. An event is matched against
// everyone's globs, so the real matcher gets only the few names that have all of the glob's plain text.
func GlobMatches(glob, names string) bool {
	literals := literalsOf(glob, make([]string, 0, MaxWildcards+1))
	if slices.ContainsFunc(literals, func(literal string) bool { return !strings.Contains(names, literal) }) {
		return false
	}
	longest, pattern := LiteralOf(glob), escaper.Replace(glob)
	for names != "" {
		at := strings.Index(names, longest)
		if at < 0 {
			return false
		}
		var name string
		name, names, _ = strings.Cut(names[strings.LastIndexByte(names[:at], '\n')+1:], "\n")
		if hasInOrder(name, literals) && doublestar.MatchUnvalidated(pattern, name) {
			return true
		}
	}
	return false
}

// literalsOf appends the texts between a glob's wildcards, last first, since that one is usually the rarest.
// The slashes at their ends are left off, as ** can stand for no folder at all.
func literalsOf(glob string, literals []string) []string {
	for glob != "" {
		at := strings.LastIndexAny(glob, wildcards)
		if literal := strings.Trim(glob[at+1:], "/"); literal != "" {
			literals = append(literals, literal)
		}
		glob = glob[:max(at, 0)]
	}
	return literals
}

func hasInOrder(name string, literals []string) (isFound bool) {
	for _, literal := range slices.Backward(literals) {
		if _, name, isFound = strings.Cut(name, literal); !isFound {
			return false
		}
	}
	return true
}

// LiteralOf is the longest text that stands in every name that the glob matches.
func LiteralOf(glob string) (longest string) {
	for _, literal := range literalsOf(glob, nil) {
		if len(literal) > len(longest) {
			longest = literal
		}
	}
	return longest
}

// pathGlob follows CODEOWNERS: a pattern without a slash before its end matches in any folder, and the name of a folder matches all that is in it.
// Only a last * on its own stops at the files of one folder.
func pathGlob(value string) string {
	isAnchored := strings.Contains(strings.TrimRight(value, "/"), "/")
	names := strings.FieldsFunc(strings.TrimPrefix(value, "./"), func(r rune) bool { return r == '/' })
	if len(names) == 0 || strings.HasSuffix(value, "/") || names[len(names)-1] != "*" {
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

package model

import (
	"slices"
	"strings"
	"time"
)

const (
	// MaxPaths is how many of a pull request's files are stored. It is also as many as GitHub lists.
	MaxPaths = 3000
	// PathWait is how long mail, push and chat wait for the paths that a rule asks about.
	PathWait = 2 * time.Minute
)

// PathsAge says which head a list of paths was read for.
type PathsAge int

// The ages, newest first. A thread that is not a pull request on a forge is always PathsCurrent.
const (
	PathsCurrent  PathsAge = iota
	PathsOutdated          // the head or the base has changed since
	PathsUnread
)

// ChangedPaths is the paths that a pull request changes. A file that it renames has both.
type ChangedPaths struct {
	Names string // one to a line; see PathsOf
	IsCut bool   // it changes more than are listed
	Age   PathsAge
}

// PathsOf sorts paths, and drops empty and repeated ones. A line break in one becomes a space.
func PathsOf(paths []string, isCut bool) ChangedPaths {
	paths = Map(paths, strings.NewReplacer("\n", " ", "\x00", " ").Replace)
	slices.Sort(paths)
	return ChangedPaths{Names: strings.TrimPrefix(strings.Join(slices.Compact(paths), "\n"), "\n"), IsCut: isCut}
}

// List gives the paths. It is never nil.
func (p ChangedPaths) List() []string {
	return append([]string{}, strings.FieldsFunc(p.Names, func(r rune) bool { return r == '\n' })...)
}

// LackOfPaths counts the pull requests whose paths a filter asks about, and which have no current ones.
type LackOfPaths struct {
	Coming    int // are being read
	NotComing int
	MayBeMore bool // only the newest were counted
}

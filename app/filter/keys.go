package filter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"belfry/app/model"
)

// Key is what a term asks about.
type Key string

// The keys. Words is that of a term without one.
const (
	Words  Key = ""
	Is     Key = "is"
	Repo   Key = "repo"
	Org    Key = "org"
	Forge  Key = "forge"
	Author Key = "author"
	Actor  Key = "actor"
	Label  Key = "label"
	Path   Key = "path"
	Base   Key = "base"
	Reason Key = "reason"
	Event  Key = "event"
	Team   Key = "team"
)

// Keys lists the keys that can be typed.
var Keys = []Key{Is, Repo, Org, Forge, Author, Actor, Label, Path, Base, Reason, Event, Team}

// The values of Is that are not kinds of thread.
const (
	Draft   = "draft"
	Open    = "open"
	Closed  = "closed" // as on GitHub, this includes merged
	Merged  = "merged"
	Bot     = "bot"
	Failing = "failing"
	Unread  = "unread"
)

const (
	// Me is the reader, as a value of Author or Actor.
	Me = "@me"
	// LocalForge is the value of Forge for Belfry's own repositories.
	LocalForge = "local"
)

// ThreadKinds gives the values of Is that are kinds of thread.
var ThreadKinds = map[string]model.ThreadKind{
	"pr": model.Pull, "issue": model.Issue, "release": model.Release, "discussion": model.Discussion, "build": model.Build,
}

// keyRule says which values a key takes.
type keyRule struct {
	// normal gives the form in which a value is compared.
	normal func(string) string
	// choices, if there are any, are the only values.
	choices []string
	isGlob  bool
}

var keyRules = map[Key]keyRule{
	Words:  {normal: fold},
	Is:     {normal: keyword, choices: []string{"pr", "issue", "release", "discussion", "build", Draft, Open, Closed, Merged, Bot, Failing, Unread}},
	Repo:   {normal: repoGlob, isGlob: true},
	Org:    {normal: orgGlob, isGlob: true},
	Forge:  {normal: lower},
	Author: {normal: login},
	Actor:  {normal: login},
	Label:  {normal: fold},
	Path:   {normal: pathGlob, isGlob: true},
	Base:   {normal: branchGlob, isGlob: true},
	Reason: {normal: keyword, choices: model.Map(model.AllReasons, model.Reason.String)},
	Event:  {normal: keyword, choices: model.Map(model.EventKinds, func(kind model.EventKind) string { return string(kind) })},
	Team:   {normal: func(name string) string { return lower(strings.TrimPrefix(name, "@")) }},
}

// Choices lists all the values of a key that takes no others, and is empty for any other key.
func (k Key) Choices() []string { return keyRules[k].choices }

// synonyms are GitHub's names for some values.
var synonyms = map[string]string{
	"pull_request": "pr", "mention": model.ReasonMentioned.String(), "assign": model.ReasonAssigned.String(),
}

func keyword(value string) string {
	value = strings.ReplaceAll(lower(value), "-", "_")
	return cmp.Or(synonyms[value], value)
}

// BotSuffix ends the login of a GitHub App. A filter may leave it out.
const BotSuffix = "[bot]"

func login(value string) string {
	if value = lower(value); value == Me {
		return value
	}
	return strings.TrimPrefix(strings.TrimLeft(value, "@"), "app/")
}

// lower changes only ASCII letters, as SQLite's lower does. Forges allow no others in logins and the names of repositories.
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return unicode.ToLower(r)
		}
		return r
	}, text)
}

// fold gives the same result for texts that differ only in letter case, in any script.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		return least
	}, text)
}

// ReasonNamed is the reason for a value of Reason.
func ReasonNamed(value string) model.Reason {
	return model.AllReasons[slices.Index(Reason.Choices(), value)]
}

// meantKeys gives the key for words that people use for it, and that are not spelled like it.
var meantKeys = map[string]Key{
	"state": Is, "status": Is, "type": Is, "kind": Is, "draft": Is, "file": Path, "files": Path, "folder": Path, "dir": Path, "branch": Base, "target": Base,
	"owner": Org, "organization": Org, "group": Org, "repository": Repo, "project": Repo, "user": Author, "from": Author, "by": Author, "sender": Actor,
	"tag": Label, "connection": Forge,
}

func unknownKey(typed string) string {
	return fmt.Sprintf("there is no key %s; did you mean %q?", model.Quote(typed), cmp.Or(meantKeys[lower(typed)], nearest(lower(typed), Keys)))
}

func unknownValue(key Key, typed string) string {
	return fmt.Sprintf("%q has no value %s; did you mean %q?", key, model.Quote(typed), nearest(keyword(typed), key.Choices()))
}

// nearest prefers a choice that holds all that was typed, and then the one that is the fewest edits away.
func nearest[T ~string](typed string, choices []T) T {
	distance := func(choice T) int {
		edits := levenshtein.ComputeDistance(typed, string(choice))
		if strings.Contains(string(choice), typed) {
			return edits - MaxLength
		}
		return edits
	}
	return slices.MinFunc(choices, func(a, b T) int { return cmp.Compare(distance(a), distance(b)) })
}

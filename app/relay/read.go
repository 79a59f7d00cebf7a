package relay

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"belfry/app/model"
)

// The most bytes that are kept of a name or an id, and of any other text.
const maxName, maxText = 100, 500

// decode leaves a field empty if the payload has another type there, since one struct reads all of a forge's events.
func decode[T any](payload []byte, into *T) error {
	if !bytes.HasPrefix(bytes.TrimSpace(payload), []byte("{")) {
		return model.Refuse(model.KindUnreadable, "the body is not a JSON object")
	}
	err := json.Unmarshal(payload, into)
	if _, isOddType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !isOddType {
		return model.Refuse(model.KindUnreadable, "the body is not the JSON of an event: %v", err)
	}
	return nil
}

// clip makes a text safe to store and to send in a header.
func clip(text string, most int) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text[:min(len(text), most)], ""))
}

// bounded clips what gets stored.
func (e Event) bounded() Event {
	clipName := func(name model.EventKind) model.EventKind { return model.EventKind(clip(string(name), maxName)) }
	e.Name, e.Restricted = clipName(e.Name), clipName(e.Restricted)
	for i, alias := range e.Aliases {
		e.Aliases[i] = clipName(alias)
	}
	e.Action, e.DeliveryID = clip(e.Action, maxName), clip(e.DeliveryID, maxName)
	for _, text := range []*string{&e.Repo.Name, &e.Owner.Name, &e.Actor.Name, &e.Ref, &e.Branch, &e.Tag} {
		*text = clip(*text, maxText)
	}
	return e
}

// setPushed takes a full ref, such as refs/heads/main.
func (e *Event) setPushed(ref string) {
	if tag, isTag := strings.CutPrefix(ref, "refs/tags/"); isTag {
		e.Tag = tag
	} else {
		e.Branch = strings.TrimPrefix(ref, "refs/heads/")
	}
}

func firstSegment(fullName string) string {
	first, _, _ := strings.Cut(fullName, "/")
	return first
}

func numbered(sign string, number int64) string {
	if number <= 0 {
		return ""
	}
	return sign + strconv.FormatInt(number, 10)
}

// commit is one of a push's, which all the forges describe alike.
type commit struct {
	Added    []string `json:"added"`
	Modified []string `json:"modified"`
	Removed  []string `json:"removed"`
}

func (c commit) size() int { return len(c.Added) + len(c.Modified) + len(c.Removed) }

// pushedPaths is nil for a push that lists no commits. A commit without files may be one whose files the forge left out.
func pushedPaths(commits []commit, isCut bool) *model.ChangedPaths {
	if len(commits) == 0 {
		return nil
	}
	var paths []string
	for _, c := range commits {
		paths = append(append(append(paths, c.Added...), c.Modified...), c.Removed...)
		isCut = isCut || c.size() == 0
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return new(model.PathsOf(paths[:min(len(paths), model.MaxPaths)], isCut || len(paths) > model.MaxPaths))
}

package relay

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"belfry/app/model"
)

const maxEvents = 200

var (
	wellFormed = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	// alertShape also matches the alerts that a forge has yet to add.
	alertShape = regexp.MustCompile(`(^|_)alerts?(_|$)|advisor(y|ies)|_scanning|vulnerabilit|confidential`)
)

// Event finds one of the forge's events by its name.
func (f *Forge) Event(name model.EventKind) (EventType, bool) {
	if i := f.place(name); i < len(f.Events) {
		return f.Events[i], true
	}
	return EventType{Name: name, IsRestricted: restriction(name) != ""}, false
}

// place is an event's index in the table. Unknown ones come after it.
func (f *Forge) place(name model.EventKind) int {
	if i := slices.IndexFunc(f.Events, func(e EventType) bool { return e.Name == name }); i >= 0 {
		return i
	}
	return len(f.Events)
}

// restriction is the name itself if it is that of an alert or a confidential event.
func restriction(name model.EventKind) model.EventKind {
	if alertShape.MatchString(string(name)) {
		return name
	}
	return ""
}

// EventNamed gives an event's name in its normal form, however it was spelled. It need not be a known event.
func (f *Forge) EventNamed(text string) model.EventKind { return normalName(text, f.spellings) }

func normalName(text string, spellings map[string]model.EventKind) model.EventKind {
	name := strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(text), "-", " ")), "_")
	for _, suffix := range []string{"_hook", "_events"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return cmp.Or(spellings[name], model.EventKind(name))
}

// ParseEvents reads the events that a relay asks for. It accepts names that it does not know, since forges add events.
func (f *Forge) ParseEvents(field string, names []string) (model.WebhookEvents, error) {
	if len(names) > maxEvents {
		return nil, model.Invalid(field, "can have at most %d names", maxEvents)
	}
	events := model.WebhookEvents{}
	for _, text := range names {
		name := f.EventNamed(text)
		if strings.TrimSpace(text) == "" || slices.Contains(events, name) {
			continue
		}
		if err := f.checkName(field, text, name); err != nil {
			return nil, err
		}
		events = append(events, name)
	}
	slices.SortStableFunc(events, func(a, b model.EventKind) int { return cmp.Compare(f.place(a), f.place(b)) })
	if !slices.Contains(events, model.AllEvents) {
		return events, nil
	}
	restricted := slices.DeleteFunc(events, func(name model.EventKind) bool { return restriction(name) == "" })
	return append(model.WebhookEvents{model.AllEvents}, restricted...), nil
}

func (f *Forge) checkName(field, text string, name model.EventKind) error {
	if _, isKnown := f.Event(name); isKnown || name == model.AllEvents {
		return nil
	}
	if slices.Contains(model.EventKinds, name) {
		return model.Invalid(field, "has %s, which is one of Belfry's own events. A relay takes %s's names, such as %s", model.Quote(text), f.Kind.Label(), f.examples)
	}
	if len(name) > maxName || !wellFormed.MatchString(string(name)) {
		return model.Invalid(field, "has %s, which is not the name of an event. %s's names are like %s, without an action", model.Quote(text), f.Kind.Label(), f.examples)
	}
	distance := func(e EventType) int { return levenshtein.ComputeDistance(string(name), string(e.Name)) }
	nearest := slices.MinFunc(f.Events, func(a, b EventType) int { return cmp.Compare(distance(a), distance(b)) })
	// Two edits turn a short word into any other, unless they only swap its letters.
	if edits := distance(nearest); edits == 1 || edits == 2 && (len(name) > 5 || letters(name) == letters(nearest.Name)) {
		return model.Invalid(field, "has %s, which %s does not send; did you mean %q?", model.Quote(text), f.Kind.Label(), nearest.Name)
	}
	return nil
}

func letters(name model.EventKind) string { return string(slices.Sorted(slices.Values([]byte(name)))) }

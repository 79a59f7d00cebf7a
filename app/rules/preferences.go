package rules

import (
	"slices"
	"strings"

	"belfry/app/model"
)

// Topic is a row of the preferences grid: an event, or being mentioned.
type Topic string

// Mention is the row that applies to any event that mentions the person or their team.
const Mention Topic = "mention"

// Topics lists the rows of the grid.
var Topics = topics()

func topics() []Topic {
	var rows []Topic
	for _, rule := range Events {
		rows = append(rows, Topic(rule.Kind))
	}
	return slices.Insert(rows, 1, Mention)
}

// TopicOf is the row that applies to n.
func TopicOf(n model.Notification) Topic {
	if n.Mentioned() {
		return Mention
	}
	return Topic(n.Event.Kind)
}

// Rule is the topic's row in the table of events.
func (t Topic) Rule() EventRule {
	if t == Mention {
		return EventRule{Label: "Mentions", Reach: AddressedOnly}
	}
	return RuleFor(model.EventKind(t))
}

func (t Topic) words() string { return strings.ToLower(t.Rule().Label) }

// Mode is whether a topic is sent on a channel at once, in a digest, or not at all.
type Mode string

// The modes. Default is never stored: it is the absence of a choice.
const (
	Off       Mode = "off"
	Immediate Mode = "immediate"
	Digest    Mode = "digest"
	Default   Mode = "default"
)

// Modes lists what a person can choose in place of the default.
var Modes = []Mode{Immediate, Digest, Off}

// Cell is a place in the grid.
type Cell struct {
	Topic   Topic
	Channel model.Channel
}

// Preferences holds the cells in which a person has chosen something other than the default.
type Preferences map[Cell]Mode

// Choice is what the person chose for cell. A stored value that this version
// does not know counts as the default, so that it cannot silence anything.
func (p Preferences) Choice(cell Cell) Mode {
	if mode := p[cell]; slices.Contains(Modes, mode) {
		return mode
	}
	return Default
}

// Mode is the cell's answer for a notification that is, or is not, addressed to the person.
func (p Preferences) Mode(cell Cell, addressed bool) Mode {
	switch choice := p.Choice(cell); {
	case choice != Default:
		return choice
	case addressed:
		return Immediate
	default:
		return ChannelOf(cell.Channel).Unaddressed
	}
}

package rules

import (
	"slices"
	"strings"

	"belfry/app/model"
)

// Topic is a row of the preferences grid: an event, or being mentioned.
type Topic string

// Mention is the row that answers for any event that names the person or their team.
const Mention Topic = "mention"

// Whom is to whom the notifications of a topic are addressed.
type Whom int

// A topic is addressed to none of those who hear of it, to the thread's author, or to all of them.
const (
	ToNobody Whom = iota
	ToAuthor
	ToAll
)

// TopicRow describes a row of the grid.
type TopicRow struct {
	Topic     Topic
	Label     string // as a heading
	Words     string // in a sentence
	Addressed Whom
}

// Topics lists the rows of the grid, the most personal first.
var Topics = []TopicRow{
	{Topic(model.ReviewRequested), "Review requests", "review requests", ToAll},
	{Mention, "Mentions", "mentions", ToAll},
	{Topic(model.ThreadAssigned), "Assignments", "assignments", ToAll},
	{Topic(model.CheckFailed), "Failed checks", "failed checks", ToAll},
	{Topic(model.ReviewSubmitted), "Reviews", "reviews", ToAuthor},
	{Topic(model.CommentCreated), "Comments", "comments", ToNobody},
	{Topic(model.PullOpened), "New pull requests", "new pull requests", ToNobody},
	{Topic(model.PullMerged), "Merged pull requests", "merged pull requests", ToNobody},
	{Topic(model.PullClosed), "Closed pull requests", "closed pull requests", ToNobody},
	{Topic(model.IssueOpened), "New issues", "new issues", ToNobody},
	{Topic(model.IssueClosed), "Closed issues", "closed issues", ToNobody},
	{Topic(model.ReleasePublished), "Releases", "releases", ToNobody},
}

// TopicOf is the row that answers for n.
func TopicOf(n model.Notification) Topic {
	if n.Mentioned() {
		return Mention
	}
	return Topic(n.Event.Kind)
}

// Row describes the topic.
func (t Topic) Row() TopicRow {
	if i := slices.IndexFunc(Topics, func(row TopicRow) bool { return row.Topic == t }); i >= 0 {
		return Topics[i]
	}
	return TopicRow{}
}

// ParseTopic reads the name of an event, or "mention".
func ParseTopic(field, text string) (Topic, error) {
	topic := Topic(strings.ToLower(strings.TrimSpace(text))).Row().Topic
	if topic == "" {
		return "", model.Invalid(field, `%.40q is not an event such as review:requested, or "mention"`, text)
	}
	return topic, nil
}

// Mode is how a topic travels on a channel.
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

// ParsePreference checks a choice for one cell.
func ParsePreference(event, channel, mode string) (Cell, Mode, error) {
	topic, err := ParseTopic("event", event)
	if err != nil {
		return Cell{}, "", err
	}
	cell := Cell{topic, model.Channel(strings.ToLower(strings.TrimSpace(channel)))}
	if cell.Channel == "mail" {
		cell.Channel = model.Email
	}
	if !slices.Contains(model.Channels, cell.Channel) {
		return Cell{}, "", model.Invalid("channel", "%.40q is neither email nor push", channel)
	}
	choice := Mode(strings.ToLower(strings.TrimSpace(mode)))
	if choice != Default && !slices.Contains(Modes, choice) {
		return Cell{}, "", model.Invalid("mode", "%.40q is not one of off, immediate, digest and default", mode)
	}
	return cell, choice, nil
}

// Preferences holds a person's departures from the defaults.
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
	case cell.Channel == model.Push:
		return Off
	default:
		return Digest
	}
}

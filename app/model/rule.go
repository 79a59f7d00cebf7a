package model

// Past one of these limits a rule or a view is refused.
const (
	MaxRules    = 50 // for one person
	MaxViews    = 20 // for one person
	MaxViewName = 40 // characters
)

// RuleAction is what a rule does with what its filter matches. The values are stored.
type RuleAction string

// Every Follow rule that matches applies. Of the others, the first that matches decides.
const (
	Follow      RuleAction = "follow"
	SendAtOnce  RuleAction = "immediate"
	KeepInInbox RuleAction = "inbox_only"
	SendToDone  RuleAction = "done"
)

// RuleActions lists the actions.
var RuleActions = []RuleAction{Follow, SendAtOnce, KeepInInbox, SendToDone}

// IsQuiet tells whether the action keeps mail, push and chat from being sent.
func (a RuleAction) IsQuiet() bool { return a == KeepInInbox || a == SendToDone }

// RuleID identifies a rule.
type RuleID = ID[Rule]

// Rule is one of a person's rules for their notifications.
type Rule struct {
	ID       RuleID
	UserID   UserID
	Position int64 // in the person's list, from 1
	Filter   string
	Action   RuleAction
	// IsEvenAddressed makes it decide for what is addressed to the person too.
	IsEvenAddressed bool
}

// ViewID identifies a saved view.
type ViewID = ID[View]

// View is a search of the inbox that someone has saved under a name.
type View struct {
	ID     ViewID
	UserID UserID
	Name   string
	Filter string
}

// Search picks the lines that the view shows.
func (v View) Search() InboxFilter { return InboxFilter{Box: BoxInbox, Query: v.Filter} }

// CountedView is a view with the number of its lines that count in the badge.
type CountedView struct {
	View
	Unread    int
	MayBeMore bool // only the newest unread lines were looked at
}

package rules

import (
	"slices"

	"belfry/app/model"
)

// Reach is who may hear of an event besides those whom it addresses.
type Reach int

// The reaches.
const (
	AddressedOnly Reach = iota
	Watchers
	AlreadyTold  // the subscribers who have a line for the thread
	Participants // the subscribers, without those who only watch the repository
	AllSubscribers
)

// EventRule gives one kind of event its words and its recipients.
type EventRule struct {
	Kind  model.EventKind
	Label string // the event in words, for settings
	// Lead is the sentence up to the thread's title; see fillBlank for its blanks.
	Lead string
	// LeadWithoutActor, if set, stands in for Lead when the forge did not say who acted.
	LeadWithoutActor string
	Reach            Reach
	// ToAuthor is set when the event is addressed to the thread's author.
	ToAuthor bool
	// ActorBecomes is the reason for which the actor is subscribed to the thread, if they are.
	ActorBecomes model.Reason
	// ComesInBursts batches the events that closely follow one that was sent at once.
	ComesInBursts bool
	// IsSecret keeps the event from every webhook and chat room.
	IsSecret bool
}

// Events is the table of events, in the order in which settings list them.
var Events = []EventRule{
	{Kind: model.ReviewRequested, Label: "Review requests", Lead: "{actor} asked {whom} to review {ref}"},
	{Kind: model.PullReady, Label: "Drafts marked ready", Lead: "{actor} marked {ref} ready for review", LeadWithoutActor: "{ref} is ready for review"},
	{
		Kind: model.PullUpdated, Label: "New commits after you asked for changes",
		Lead: "{actor} pushed to {ref} after {whom} asked for changes", LeadWithoutActor: "{ref} has new commits since {whom} asked for changes",
	},
	{Kind: model.ReviewSubmitted, Label: "Reviews", Lead: "{actor} {verdict} {ref}", Reach: AllSubscribers, ToAuthor: true, ActorBecomes: model.ReasonParticipating},
	{Kind: model.ReviewDismissed, Label: "Dismissed reviews", Lead: "{actor} {dismissed} review of {ref}", ToAuthor: true},
	{Kind: model.ThreadAssigned, Label: "Assignments", Lead: "{actor} assigned {whom} {ref}"},
	{Kind: model.CommentCreated, Label: "Comments", Lead: "{actor} {commented} {ref}", Reach: AllSubscribers, ActorBecomes: model.ReasonParticipating, ComesInBursts: true},
	{Kind: model.CheckFailed, Label: "Failed checks", Lead: "{check} failed on {ref}", ToAuthor: true, ComesInBursts: true},
	{Kind: model.PullDequeued, Label: "Drops from the merge queue", Lead: "The merge queue dropped {ref}{cause}", ToAuthor: true},
	{Kind: model.BranchFailed, Label: "Failing branches", Lead: "{untaken}{ref} has been failing{since}", Reach: Watchers},
	{Kind: model.BranchFixed, Label: "Fixed branches", Lead: "{ref} passes again", Reach: AlreadyTold},
	{Kind: model.DeploymentRequested, Label: "Deployments to approve", Lead: "A deployment to {ref} waits for approval from {whom}"},
	{Kind: model.AlertOpened, Label: "Security alerts", Lead: "{ref} is open", IsSecret: true},
	{Kind: model.PullOpened, Label: "New pull requests", Lead: "{actor} opened pull request {ref}", Reach: Watchers, ActorBecomes: model.ReasonAuthor},
	{Kind: model.PullMerged, Label: "Merged pull requests", Lead: "{actor} merged {ref}", Reach: AllSubscribers},
	{Kind: model.PullClosed, Label: "Closed pull requests", Lead: "{actor} closed {ref} without merging", Reach: AllSubscribers},
	{Kind: model.IssueOpened, Label: "New issues", Lead: "{actor} opened issue {ref}", Reach: Watchers, ActorBecomes: model.ReasonAuthor},
	{Kind: model.IssueClosed, Label: "Closed issues", Lead: "{actor} closed issue {ref}", Reach: AllSubscribers},
	{Kind: model.DiscussionOpened, Label: "New discussions", Lead: "{actor} started discussion {ref}", Reach: Watchers, ActorBecomes: model.ReasonAuthor},
	{Kind: model.ReleasePublished, Label: "Releases", Lead: "{actor} published {ref}", Reach: Watchers},
	{Kind: model.ThreadUpdated, Label: "Other notifications from your forge", Lead: "{update}", Reach: AllSubscribers, IsSecret: true},
}

// WebhookEvents is the rows of the events that a webhook can get.
var WebhookEvents = slices.DeleteFunc(slices.Clone(Events), func(rule EventRule) bool { return rule.IsSecret })

// RuleFor is the row of a kind, and the zero row for a kind that is unknown.
func RuleFor(kind model.EventKind) EventRule {
	if i := slices.IndexFunc(Events, func(r EventRule) bool { return r.Kind == kind }); i >= 0 {
		return Events[i]
	}
	return EventRule{}
}

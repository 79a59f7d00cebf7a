package gitlab

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

// issuable is an issue or a merge request as webhooks have it, with only ids for its people.
type issuable struct {
	branches
	IID            int64   `json:"iid"`
	Title          string  `json:"title"`
	Description    string  `json:"description"`
	State          string  `json:"state"`
	URL            string  `json:"url"`
	Confidential   bool    `json:"confidential"`
	Draft          bool    `json:"draft"`
	WorkInProgress bool    `json:"work_in_progress"`
	AuthorID       int64   `json:"author_id"`
	AssigneeIDs    []int64 `json:"assignee_ids"`
	ReviewerIDs    []int64 `json:"reviewer_ids"`
	Labels         []label `json:"labels"`
	MovedToID      int64   `json:"moved_to_id"`
	LastCommit     struct {
		ID string `json:"id"`
	} `json:"last_commit"`
	CreatedAt forge.Time `json:"created_at"`
	UpdatedAt forge.Time `json:"updated_at"`
}

type label struct {
	Title string `json:"title"`
}

func (l label) title() string { return l.Title }

func byID(id int64) forge.Person { return forge.Person{ID: id} }

func (i issuable) thread(kind model.ThreadKind) forge.Thread {
	return i.addTo(forge.Thread{
		Kind: kind, Number: i.IID, Ref: ref(kind, i.IID), Title: i.Title,
		State: threadState(i.State), IsDraft: i.Draft || i.WorkInProgress, IsConfidential: i.Confidential,
		HeadSHA: i.LastCommit.ID, URL: i.URL, Author: byID(i.AuthorID),
		Assignees: forge.Map(i.AssigneeIDs, byID), Reviewers: forge.Map(i.ReviewerIDs, byID),
		Body: i.Description, Mentions: markdown.Mentions(i.Description), Labels: forge.Map(i.Labels, label.title),
		CreatedAt: i.CreatedAt.Time, UpdatedAt: cmp.Or(i.UpdatedAt.Time, i.CreatedAt.Time),
	})
}

type diff[T any] struct {
	Previous T `json:"previous"`
	Current  T `json:"current"`
}

type threadHook struct {
	ObjectKind string  `json:"object_kind"`
	EventType  string  `json:"event_type"`
	User       user    `json:"user"`
	Project    project `json:"project"`
	Attributes struct {
		issuable
		Action     string     `json:"action"`
		ActionedAt forge.Time `json:"actioned_at"`
		FormerHead string     `json:"oldrev"`
		IsBySystem bool       `json:"system"`
	} `json:"object_attributes"`
	Labels    []label       `json:"labels"`
	Assignees []participant `json:"assignees"`
	Reviewers []participant `json:"reviewers"`
	Changes   struct {
		Assignees   diff[[]participant] `json:"assignees"`
		Reviewers   diff[[]participant] `json:"reviewers"`
		Labels      diff[[]label]       `json:"labels"`
		Description *diff[string]       `json:"description"`
		Draft       diff[bool]          `json:"draft"`
		UpdatedAt   diff[forge.Time]    `json:"updated_at"`
	} `json:"changes"`
}

func (h threadHook) thread() forge.Thread {
	kind := model.Issue
	if h.ObjectKind == "merge_request" {
		kind = model.Pull
	}
	thread := h.Attributes.thread(kind)
	thread.IsConfidential = thread.IsConfidential || h.EventType == "confidential_issue"
	if h.Labels != nil {
		thread.Labels = forge.Map(h.Labels, label.title)
	}
	if h.Assignees != nil {
		thread.Assignees = forge.Map(h.Assignees, participant.person)
	}
	if h.Reviewers != nil {
		thread.Reviewers = forge.Map(h.Reviewers, participant.person)
	}
	return thread
}

// One payload can say several things, such as a new title, assignee and reviewer.
func (h threadHook) changes() (string, []forge.Change) {
	action := h.Attributes.Action
	if h.ObjectKind == "work_item" && h.Project.ID == 0 { // an epic belongs to a group
		return action, nil
	}
	base := forge.Change{
		Action: forge.Seen, Repo: h.Project.repo(), Thread: h.thread(),
		Actor: h.User.person(), At: h.Attributes.ActionedAt.Time,
	}
	if h.isPartOfMove() {
		base.NeedsCatchUp = true
		return action, []forge.Change{base}
	}
	assigned, requested := added(h.Changes.Assignees), added(h.Changes.Reviewers)
	first := base
	switch action {
	case "open":
		base.Actor.ID = cmp.Or(base.Actor.ID, h.Attributes.AuthorID) // old versions send no user.id
		first.Action, first.Actor = forge.Opened, base.Actor
		assigned, requested = base.Thread.Assignees, base.Thread.Reviewers
	case "close", "merge":
		first.Action = forge.Closed
	case "reopen":
		first.Action = forge.Reopened
	case "approved", "approval":
		first.Action, first.Verdict = forge.Reviewed, model.Approved
	case "unapproved", "unapproval":
		first = h.dismissal(base)
	case "update":
		first.Action, first.PriorMentions = forge.Edited, base.Thread.Mentions
		first.AddsLabels = slices.ContainsFunc(h.Changes.Labels.Current, func(l label) bool { return !slices.Contains(h.Changes.Labels.Previous, l) })
		if h.Changes.Description != nil {
			first.PriorMentions = markdown.Mentions(h.Changes.Description.Previous)
		}
		if h.Changes.Draft.Previous && !h.Changes.Draft.Current {
			first.Action = forge.Readied
		}
	}
	changes := []forge.Change{first}
	if before := forge.CommitOrNone(h.Attributes.FormerHead); action == "update" && before != "" {
		push := base
		push.Action, push.Push.Before = forge.HeadMoved, before
		// It comes first, so that the pusher is known when the new head is announced.
		changes = []forge.Change{push, first}
	}
	add := func(action forge.Action, people []forge.Person) {
		if len(people) > 0 {
			change := base
			change.Action, change.People = action, people
			changes = append(changes, change)
		}
	}
	add(forge.Assigned, assigned)
	add(forge.ReviewWithdrawn, removed(h.Changes.Reviewers))
	add(forge.ReviewRequested, requested)
	return action, append(changes, h.verdicts(base)...)
}

// longestCreation is how far apart the created_at and updated_at of a new issue may be.
const longestCreation = 30 * time.Second

// isPartOfMove tells whether the webhook is one of the two with which GitLab moves an issue: it closes
// the issue, and opens a copy. Neither names the other. The copy is told from a new issue by its
// age, since it keeps the issue's created_at.
func (h threadHook) isPartOfMove() bool {
	switch issue := h.Attributes; {
	case h.ObjectKind == "merge_request":
		return false
	case issue.Action == "open":
		return issue.CreatedAt.Time != 0 && h.Changes.UpdatedAt.Current.Sub(issue.CreatedAt.Time) > longestCreation
	default:
		return issue.Action == "close" && issue.MovedToID != 0
	}
}

// ref is a thread's number as GitLab writes it: !12 for a merge request, #12 for an issue.
func ref(kind model.ThreadKind, iid int64) string {
	if kind == model.Pull {
		return "!" + strconv.FormatInt(iid, 10)
	}
	return "#" + strconv.FormatInt(iid, 10)
}

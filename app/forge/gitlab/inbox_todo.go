package gitlab

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

// todo is an item of a person's to-do list.
type todo struct {
	ID         int64      `json:"id"`
	Project    project    `json:"project"` // only its id and names
	Author     user       `json:"author"`
	Action     string     `json:"action_name"`
	TargetType string     `json:"target_type"`
	Target     target     `json:"target"`
	TargetURL  string     `json:"target_url"`
	Body       string     `json:"body"` // the comment, or else the target's title or path
	CreatedAt  forge.Time `json:"created_at"`
	UpdatedAt  forge.Time `json:"updated_at"`
}

// target has the fields that Belfry reads of any of the things that a to-do can be about.
type target struct {
	listedThread
	CommitID  string `json:"id"` // Anything else has a number here.
	IssueType string `json:"issue_type"`
	Filename  string `json:"filename"`
	Name      string `json:"name"`
}

// todoAction is what an action_name means.
type todoAction struct {
	reason      model.Reason
	isAddressed bool
	// takesPart is set if it makes the person a participant, whom GitLab mails about all that follows.
	takesPart bool
	// lead is for news that is not in the thread's history.
	lead       string
	alsoToldAs []model.EventKind
}

var todoActions = map[string]todoAction{
	"assigned":                {reason: model.ReasonAssigned, isAddressed: true, takesPart: true},
	"review_requested":        {reason: model.ReasonReviewRequested, isAddressed: true, takesPart: true},
	"mentioned":               {reason: model.ReasonMentioned, isAddressed: true, takesPart: true},
	"directly_addressed":      {reason: model.ReasonMentioned, isAddressed: true, takesPart: true},
	"review_submitted":        {isAddressed: true},
	"build_failed":            {isAddressed: true, lead: "The pipeline failed on", alsoToldAs: []model.EventKind{model.CheckFailed}},
	"unmergeable":             {isAddressed: true, lead: "Merge conflicts block"},
	"merge_train_removed":     {isAddressed: true},
	"approval_required":       {isAddressed: true, lead: "You can approve"},
	"added_approver":          {isAddressed: true, lead: "You can approve"},
	"okr_checkin_requested":   {isAddressed: true, lead: "An update is due on"},
	"member_access_requested": {isAddressed: true, lead: "An answer is needed to"},
	"ssh_key_expiring_soon":   {isAddressed: true, lead: "Time is running out for your"},
	"ssh_key_expired":         {isAddressed: true, lead: "Time has run out for your"},
	"transfer_failed":         {isAddressed: true, lead: "GitLab could not transfer your"},
	"marked":                  {lead: "You added a to-do for"},
}

// otherRefs name what Belfry has no kind for, by target_type or issue_type.
var otherRefs = map[string]string{
	"Epic": "Epic", "DesignManagement::Design": "Design", "AlertManagement::Alert": "Alert", "Vulnerability": "Vulnerability",
	"WikiPage::Meta": "Wiki page", "Key": "SSH key", "Issue": "Issue", "WorkItem": "Work item",
	"Project": "Project", "Namespace": "Group",
	// The API for issues does not find these types of work item.
	"epic": "Epic", "objective": "Objective", "key_result": "Key result",
}

// notifications gives one for each thread, from its newest to-do. If several came
// after the id listedID, the news of the others is kept too, as far as one notification can.
func (in *inbox) notifications(todos []todo, listedID int64) []forge.Notification {
	slices.SortFunc(todos, func(a, b todo) int { return cmp.Compare(b.ID, a.ID) })
	var all []forge.Notification
	index := map[threadKey]int{}
	for _, t := range todos {
		n := in.notification(t)
		i, hasNewer := index[keyOf(n)]
		if !hasNewer {
			index[keyOf(n)], all = len(all), append(all, n)
			continue
		}
		newest := &all[i]
		newest.Reason = model.Reasons(newest.Reason | n.Reason).Strongest()
		newest.IsFollowed = newest.IsFollowed || n.IsFollowed
		if t.ID > listedID {
			newest.IsAddressed = newest.IsAddressed || n.IsAddressed
			if newest.Lead == "" {
				newest.Lead, newest.AlsoToldAs = n.Lead, n.AlsoToldAs
			}
		}
	}
	return all
}

// threadKey identifies a notification's thread.
type threadKey struct {
	repoID int64
	kind   model.ThreadKind
	number int64
}

func keyOf(n forge.Notification) threadKey {
	return threadKey{n.Repo.ID, n.Thread.Kind, n.Thread.Number}
}

func (in *inbox) notification(t todo) forge.Notification {
	action := todoActions[t.Action]
	n := forge.Notification{
		ID: strconv.FormatInt(t.ID, 10), Thread: t.thread(), Reason: action.reason, IsAddressed: action.isAddressed,
		Lead: action.lead, AlsoToldAs: action.alsoToldAs, IsUnread: true, UpdatedAt: t.date(),
	}
	n.Thread.URL = cmp.Or(n.Thread.URL, in.url+"/dashboard/todos")
	if t.Project.ID > 0 {
		n.Repo = forge.Repo{ID: t.Project.ID, FullName: t.Project.PathWithNamespace}
	}
	if n.Reason == model.ReasonMentioned && t.mentionsOnlyOthers(in.me) {
		n.Reason = model.ReasonTeamMention
	}
	if isIssueOrPull(n.Thread) {
		role := t.Target.reasonOf(in.me)
		n.Reason, n.IsFollowed = cmp.Or(n.Reason, role), action.takesPart || role != 0
	}
	return n
}

// date is when the to-do was made. Its updated_at also moves when it is snoozed or restored, which is no news.
func (t todo) date() model.Time { return cmp.Or(t.CreatedAt.Time, t.UpdatedAt.Time, 1) }

// mentionsOnlyOthers tells that the person was mentioned through a group.
func (t todo) mentionsOnlyOthers(me forge.Person) bool {
	text := t.Body
	if !strings.Contains(t.TargetURL, "#note_") {
		text += "\n\n" + t.Target.Description
	}
	names := markdown.Mentions(text)
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, me.Login) })
}

func (t todo) thread() forge.Thread {
	on := t.Target
	page, _, _ := strings.Cut(t.TargetURL, "#")
	on.URL = cmp.Or(on.URL, page)
	isIssue := (t.TargetType == "Issue" || t.TargetType == "WorkItem") && otherRefs[on.IssueType] == ""
	switch {
	case t.Project.ID <= 0:
	case t.TargetType == "MergeRequest" && on.IID > 0:
		return on.thread(model.Pull)
	case isIssue && on.IID > 0 && on.MovedToID == 0: // One that has moved has no history, but its to-do is still to be done.
		return on.thread(model.Issue)
	case t.TargetType == "Commit" && model.CommitNumber(on.CommitID) != 0:
		return commit{ID: on.CommitID, Message: on.Title, WebURL: on.URL}.thread()
	}
	return t.otherThread()
}

// otherThread takes no title from a comment, since a title is stored even where excerpts are off.
func (t todo) otherThread() forge.Thread {
	on, action := t.Target, strings.ReplaceAll(t.Action, "_", " ")
	thread := forge.Thread{
		Kind: model.Other, Number: t.ID, Ref: cmp.Or(otherRefs[on.IssueType], otherRefs[t.TargetType], "To-do"),
		Title: cmp.Or(on.Title, on.Filename, on.Name, action, "To-do"),
		URL:   cmp.Or(t.TargetURL, on.URL), State: model.Open,
	}
	switch {
	case t.Action == "member_access_requested":
		thread.Ref, thread.Title = "Access request", t.Author.Username+" wants to join "+cmp.Or(t.Body, on.Name)
	case t.TargetType == "User": // the person themselves, whose name would say nothing
		thread.Title = cmp.Or(action, thread.Title)
	}
	return thread
}

package github

import (
	"cmp"
	"hash/crc32"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// notification is what GitHub calls a thread of a person's inbox.
type notification struct {
	ID         string     `json:"id"`
	Repository repository `json:"repository"`
	Subject    subject    `json:"subject"`
	Reason     string     `json:"reason"`
	Unread     bool       `json:"unread"`
	UpdatedAt  forge.Time `json:"updated_at"`
	LastReadAt forge.Time `json:"last_read_at"`
}

type subject struct {
	Type  string `json:"type"`
	Title string `json:"title"`
	URL   string `json:"url"` // in the API; null for most types that Belfry has no kind for
}

// Any other reason, such as "subscribed" or "manual", counts as watching.
var reasons = map[string]model.Reason{
	"review_requested": model.ReasonReviewRequested, "approval_requested": model.ReasonReviewRequested,
	"assign": model.ReasonAssigned, "author": model.ReasonAuthor, "ci_activity": model.ReasonAuthor,
	"mention": model.ReasonMentioned, "team_mention": model.ReasonTeamMention,
	"comment": model.ReasonParticipating, "state_change": model.ReasonParticipating,
}

// translate needs the address of GitHub's pages for what belongs to no repository.
func (n notification) translate(site string) forge.Notification {
	out := forge.Notification{
		ID: n.ID, Repo: n.Repository.repo(), Reason: cmp.Or(reasons[n.Reason], model.ReasonWatching),
		IsUnread: n.Unread, UpdatedAt: n.UpdatedAt.Time, ReadAt: n.LastReadAt.Time,
	}
	if out.Thread = n.Subject.thread(out.Repo.URL); out.Thread.Number > 0 && out.Repo.ID != 0 {
		return out
	}
	kind := n.otherKind()
	out.IsAddressed, out.AlsoToldAs = kind.isAddressed, kind.alsoToldAs
	out.Thread = forge.Thread{
		Kind: model.Other, Number: n.number(), Ref: kind.ref, Title: cmp.Or(n.Subject.Title, kind.ref), URL: out.Repo.URL + kind.page,
	}
	if out.Repo.URL == "" {
		out.Thread.URL = site + "/notifications"
	}
	return out
}

// number is the id, which is a string in the API and has so far always held a number.
func (n notification) number() int64 {
	if number, err := strconv.ParseInt(n.ID, 10, 64); err == nil && number > 0 {
		return number
	}
	return int64(crc32.ChecksumIEEE([]byte(n.ID))) + 1
}

// thread has no number if the subject is not one that Belfry can read.
func (s subject) thread(repoPage string) forge.Thread {
	last := s.URL[strings.LastIndex(s.URL, "/")+1:]
	number, _ := strconv.ParseInt(last, 10, 64)
	thread := forge.Thread{Number: number, Ref: "#" + last, Title: s.Title}
	switch s.Type {
	case "Issue":
		thread.Kind, thread.URL = model.Issue, repoPage+"/issues/"+last
	case "PullRequest":
		thread.Kind, thread.URL = model.Pull, repoPage+"/pull/"+last
	case "Discussion":
		thread.Kind, thread.URL = model.Discussion, repoPage+"/discussions/"+last
	case "Release": // Its ref and its page go by its tag, which the list does not have.
		thread.Kind, thread.State, thread.Ref, thread.URL = model.Release, model.Published, "Release", repoPage+"/releases"
	case "Commit":
		thread = commit{SHA: last, HTMLURL: repoPage + "/commit/" + last}.thread()
		thread.Title = forge.CommitTitle(s.Title)
	default:
		return forge.Thread{}
	}
	return thread
}

// otherKind is what can be said of a subject that becomes a model.Other.
type otherKind struct {
	ref         string
	page        string // within the repository
	isAddressed bool
	alsoToldAs  []model.EventKind
}

var (
	// The title is all that says how a run ended: "CI workflow run, Attempt #2 failed for main branch".
	runTitle  = regexp.MustCompile(`workflow run(?:, Attempt #\d+)? (.+?) for (\S+) branch$`)
	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
)

func (n notification) otherKind() otherKind {
	switch n.Subject.Type {
	case "CheckSuite":
		return runKind(n.Subject.Title)
	case "WorkflowRun":
		if n.Reason != "approval_requested" {
			return runKind(n.Subject.Title)
		}
		return otherKind{"Deployment", "/actions?query=is%3Awaiting", true, []model.EventKind{model.DeploymentRequested}}
	case "RepositoryInvitation":
		return otherKind{ref: "Invitation", page: "/invitations", isAddressed: true}
	case "RepositoryVulnerabilityAlert", "RepositoryDependabotAlertsThread":
		return otherKind{ref: "Dependabot alerts", page: "/security/dependabot", alsoToldAs: []model.EventKind{model.AlertOpened}}
	case "SecurityAdvisory":
		return otherKind{ref: "Security advisory", page: "/security", alsoToldAs: []model.EventKind{model.AlertOpened}}
	case "RepositoryAdvisory", "AdvisoryCredit":
		return otherKind{ref: "Security advisory", page: "/security/advisories", isAddressed: n.Reason == "security_advisory_credit"}
	case "Discussion": // An older server gives it no address.
		return otherKind{
			ref: "Discussion", page: "/discussions?discussions_q=" + url.QueryEscape(n.Subject.Title),
			alsoToldAs: []model.EventKind{model.DiscussionOpened, model.CommentCreated},
		}
	default:
		words := cmp.Or(wordStart.ReplaceAllString(n.Subject.Type, "$1 $2"), "Notification")
		return otherKind{ref: words[:1] + strings.ToLower(words[1:])}
	}
}

func runKind(title string) otherKind {
	kind := otherKind{ref: "Workflow run", page: "/actions"}
	if match := runTitle.FindStringSubmatch(title); match != nil {
		kind.page += "?query=" + url.QueryEscape("branch:"+match[2])
		if strings.HasPrefix(match[1], "failed") {
			kind.isAddressed, kind.alsoToldAs = true, []model.EventKind{model.CheckFailed, model.BranchFailed}
		}
	}
	return kind
}

package relay

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"belfry/app/model"
)

var gitea = Forge{
	Kind: model.Gitea, Events: giteaEvents, Read: readGitea, Sign: signGitea, Ping: pingGitea,
	headers: giteaHeaders, prefixes: []string{"x-gitea-", "x-forgejo-", "x-gogs-", "x-github-", "x-hub-signature"},
	spellings: giteaSpellings, examples: "push, pull_request and issue_comment",
}

var giteaHeaders = slices.Concat(contentHeaders, []string{
	"X-Gitea-Event", "X-Gitea-Event-Type", "X-Gitea-Delivery", "X-Gitea-Hook-Installation-Target-Type",
	"X-Forgejo-Event", "X-Forgejo-Event-Type", "X-Forgejo-Delivery", "X-Forgejo-Hook-Installation-Target-Type",
	"X-GitHub-Event", "X-GitHub-Event-Type", "X-GitHub-Delivery", "X-GitHub-Hook-Installation-Target-Type",
	"X-Gogs-Event", "X-Gogs-Event-Type", "X-Gogs-Delivery",
})

// giteaSpellings are names in X-Gitea-Event.
var giteaSpellings = map[string]model.EventKind{
	"pull_request_approved": "pull_request_review_approved",
	"pull_request_rejected": "pull_request_review_rejected",
}

// giteaGroups gives the wider name that an event also goes by. That is its X-Gitea-Event, except for reviews. There
// the header calls one that only comments pull_request_comment, which everywhere else is a plain comment.
var giteaGroups = map[model.EventKind]model.EventKind{
	"issue_assign": "issues", "issue_label": "issues", "issue_milestone": "issues",
	"pull_request_assign": "pull_request", "pull_request_label": "pull_request", "pull_request_milestone": "pull_request",
	"pull_request_sync": "pull_request", "pull_request_review_request": "pull_request",
	"pull_request_comment":         "issue_comment",
	"pull_request_review_approved": "pull_request_review", "pull_request_review_rejected": "pull_request_review",
	"pull_request_review_comment": "pull_request_review",
}

// giteaActionsUser is the id of the account that workflows act as.
const giteaActionsUser = -2

type giteaPayload struct {
	commonPayload
	Before       string           `json:"before"`
	TotalCommits int              `json:"total_commits"`
	Forkee       commonRepository `json:"forkee"`
	Package      struct {
		Owner commonAccount `json:"owner"`
	} `json:"package"`
	Run struct { // Forgejo's events about a run have everything here
		Repository commonRepository `json:"repository"`
		User       commonAccount    `json:"trigger_user"`
	} `json:"run"`
}

func giteaHeader(header http.Header, name string) string {
	return cmp.Or(header.Get("X-Forgejo-"+name), header.Get("X-Gitea-"+name))
}

func readGitea(header http.Header, payload []byte) (Event, error) {
	name := normalName(giteaHeader(header, "Event-Type"), giteaSpellings)
	if name == "" {
		return Event{}, model.Refuse(model.KindUnreadable, "the header X-Gitea-Event-Type is missing")
	}
	var p giteaPayload
	if err := decode(payload, &p); err != nil {
		return Event{}, err
	}
	// Unlike GitHub, Gitea has the new fork as the repository, and the one whose event it is as the forkee.
	p.Repository, p.Sender = cmp.Or(p.Forkee, p.Repository, p.Run.Repository), cmp.Or(p.Sender, p.Run.User)
	e := p.event(name)
	e.Header, e.DeliveryID = pick(header, giteaHeaders), giteaHeader(header, "Delivery")
	e.Owner = cmp.Or(e.Owner, p.Package.Owner.named())
	e.IsBot = p.Sender.ID == giteaActionsUser
	if group := cmp.Or(giteaGroups[name], normalName(giteaHeader(header, "Event"), giteaSpellings), name); group != name {
		e.Aliases = []model.EventKind{group}
	}
	if name == "push" {
		// For a new branch Gitea lists and counts only the last few commits, and old versions never count.
		isNew := strings.Trim(p.Before, "0") == ""
		e.Paths = pushedPaths(p.Commits, isNew || p.TotalCommits != len(p.Commits))
	}
	return e.bounded(), nil
}

// signGitea signs the payload, which is what Gitea does even when it sends a form.
func signGitea(request Request, secret string) http.Header {
	header, signature := hubSignatures(request.Payload, secret)
	header.Set("X-Gitea-Signature", signature)
	header.Set("X-Gogs-Signature", signature)
	if cmp.Or(request.Header.Get("X-Forgejo-Event"), request.Header.Get("X-Forgejo-Event-Type")) != "" {
		header.Set("X-Forgejo-Signature", signature)
	}
	return header
}

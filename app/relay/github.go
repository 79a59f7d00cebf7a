package relay

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"belfry/app/model"
)

var github = Forge{
	Kind: model.GitHub, Events: githubEvents, Read: readGitHub, Sign: signGitHub, Ping: pingGitHub,
	headers: githubHeaders, prefixes: []string{"x-github-", "x-hub-signature"}, examples: "push, pull_request and issue_comment",
}

var githubHeaders = slices.Concat(contentHeaders, []string{
	"X-GitHub-Event", "X-GitHub-Delivery", "X-GitHub-Hook-ID", "X-GitHub-Hook-Installation-Target-ID", "X-GitHub-Hook-Installation-Target-Type",
	"X-GitHub-Enterprise-Host", "X-GitHub-Enterprise-Version",
})

// GitHub does not say when it has left out commits or files, so a list that reaches its limit counts as cut.
const githubMostCommits, githubMostFiles = 2048, 3000

type githubPayload struct {
	commonPayload
	IsForced     bool `json:"forced"`
	Installation struct {
		Account commonAccount `json:"account"`
	} `json:"installation"`
	Account    commonAccount `json:"account"` // of installation_target
	MergeGroup struct {
		BaseRef string `json:"base_ref"`
	} `json:"merge_group"`
}

func readGitHub(header http.Header, payload []byte) (Event, error) {
	name := normalName(header.Get("X-GitHub-Event"), nil)
	if name == "" {
		return Event{}, model.Refuse(model.KindUnreadable, "the header X-GitHub-Event is missing")
	}
	var p githubPayload
	if err := decode(payload, &p); err != nil {
		return Event{}, err
	}
	e := p.event(name)
	e.Header, e.DeliveryID = pick(header, githubHeaders), header.Get("X-GitHub-Delivery")
	e.Owner = cmp.Or(e.Owner, p.Installation.Account.named(), p.Account.named())
	e.IsBot = p.Sender.Type == "Bot" || strings.HasSuffix(p.Sender.Login, "[bot]")
	e.Branch = cmp.Or(e.Branch, strings.TrimPrefix(p.MergeGroup.BaseRef, "refs/heads/"))
	if name == "push" {
		// A forced push also undoes the commits that it drops, and does not list those.
		e.Paths = pushedPaths(p.Commits, p.IsForced || len(p.Commits) >= githubMostCommits ||
			slices.ContainsFunc(p.Commits, func(c commit) bool { return c.size() >= githubMostFiles }))
	}
	return e.bounded(), nil
}

func signGitHub(request Request, secret string) http.Header {
	header, _ := hubSignatures(request.Body, secret)
	return header
}

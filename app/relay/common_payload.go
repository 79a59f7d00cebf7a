package relay

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // X-Hub-Signature is an HMAC with SHA-1, and older receivers check only that.
	"crypto/sha256"
	"net/http"
	"strings"

	"belfry/app/model"
)

// commonPayload is what the payloads of GitHub have in common with those of Gitea, which follows them.
type commonPayload struct {
	Action       string           `json:"action"`
	Repository   commonRepository `json:"repository"`
	Organization commonAccount    `json:"organization"`
	Sender       commonAccount    `json:"sender"`
	Ref          string           `json:"ref"`
	RefType      string           `json:"ref_type"`
	Commits      []commit         `json:"commits"`
	Issue        commonThread     `json:"issue"`
	Discussion   commonThread     `json:"discussion"`
	PullRequest  commonThread     `json:"pull_request"`
	Release      struct {
		Tag string `json:"tag_name"`
	} `json:"release"`
}

type commonRepository struct {
	ID       int64         `json:"id"`
	FullName string        `json:"full_name"`
	Owner    commonAccount `json:"owner"`
}

type commonAccount struct {
	ID       int64  `json:"id"`
	Login    string `json:"login"`
	Username string `json:"username"` // Gitea's organizations have no login
	Type     string `json:"type"`
}

func (a commonAccount) named() Named { return Named{a.ID, cmp.Or(a.Login, a.Username)} }

type commonThread struct {
	Number int64 `json:"number"`
	Base   struct {
		Ref string `json:"ref"`
	} `json:"base"`
}

func (p *commonPayload) event(name model.EventKind) Event {
	e := Event{
		Name: name, Restricted: restriction(name), Action: p.Action,
		Repo: Named{p.Repository.ID, p.Repository.FullName}, Owner: p.Organization.named(), Actor: p.Sender.named(),
		Ref:    cmp.Or(numbered("#", cmp.Or(p.PullRequest.Number, p.Issue.Number, p.Discussion.Number)), p.Release.Tag),
		Branch: p.PullRequest.Base.Ref,
	}
	if e.Repo.Name != "" {
		e.Owner = Named{p.Repository.Owner.ID, firstSegment(e.Repo.Name)}
	}
	switch {
	case name != "push" && name != "create" && name != "delete":
	case p.RefType == "tag":
		e.Tag = strings.TrimPrefix(p.Ref, "refs/tags/")
	default:
		e.setPushed(p.Ref)
	}
	return e
}

// hubSignatures also gives the bare SHA-256 signature.
func hubSignatures(message []byte, secret string) (http.Header, string) {
	signature := hexMAC(sha256.New, secret, message)
	return http.Header{
		"X-Hub-Signature-256": {"sha256=" + signature},
		"X-Hub-Signature":     {"sha1=" + hexMAC(sha1.New, secret, message)},
	}, signature
}

package relay

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// Gitea and GitLab have no ping, and some receivers refuse any event but a push. So theirs is a push of no commit
// to a branch that does not exist. Argo CD finds no application that follows it, and Jenkins no revision to build.
const (
	pingName = "belfry-ping"
	pingRef  = "refs/heads/" + pingName
	noCommit = "0000000000000000000000000000000000000000"
)

// withRepo makes a repository up if the relay has none, since a push needs one.
func (p Ping) withRepo() Ping {
	if p.Repo.Name == "" {
		p.Repo, p.RepoURL = Named{Name: cmp.Or(p.Owner.Name, pingName) + "/" + pingName}, ""
	}
	p.Owner.Name = cmp.Or(p.Owner.Name, firstSegment(p.Repo.Name))
	p.RepoURL = cmp.Or(p.RepoURL, strings.TrimSuffix(p.ForgeURL, "/")+"/"+p.Repo.Name)
	p.DefaultBranch = cmp.Or(p.DefaultBranch, "main")
	return p
}

func (p Ping) sshURL() string {
	address, err := url.Parse(p.RepoURL)
	if err != nil {
		return ""
	}
	return "git@" + address.Hostname() + ":" + p.Repo.Name + ".git"
}

// pingAccount and pingRepository have the fields of both GitHub and Gitea.
type pingAccount struct {
	ID       int64  `json:"id"`
	Login    string `json:"login"`
	Username string `json:"username,omitzero"`
}

type pingRepository struct {
	ID            int64       `json:"id"`
	Name          string      `json:"name"`
	FullName      string      `json:"full_name"`
	Owner         pingAccount `json:"owner"`
	IsPrivate     bool        `json:"private"`
	HTMLURL       string      `json:"html_url"`
	CloneURL      string      `json:"clone_url"`
	SSHURL        string      `json:"ssh_url"`
	DefaultBranch string      `json:"default_branch"`
}

func (p Ping) repository(owner pingAccount) pingRepository {
	return pingRepository{
		ID: p.Repo.ID, Name: path.Base(p.Repo.Name), FullName: p.Repo.Name, Owner: owner, IsPrivate: p.IsPrivate,
		HTMLURL: p.RepoURL, CloneURL: p.RepoURL + ".git", SSHURL: p.sshURL(), DefaultBranch: p.DefaultBranch,
	}
}

func pingRequest[T githubPing | giteaPing | gitlabPing](payload T, headers map[string]string) Request {
	body, _ := json.Marshal(payload) // These types hold nothing that could fail.
	header := http.Header{"Content-Type": {"application/json"}}
	for name, value := range headers {
		header.Set(name, value)
	}
	return Request{Header: header, Body: body, Payload: body}
}

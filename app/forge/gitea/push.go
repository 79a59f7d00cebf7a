package gitea

import (
	"strings"

	"belfry/app/forge"
)

type commit struct {
	SHA       string     `json:"id"`
	Message   string     `json:"message"`
	URL       string     `json:"url"`
	Timestamp forge.Time `json:"timestamp"`
}

func (c commit) title() string { return forge.CommitTitle(c.Message) }

// push is the payload of a push event.
type push struct {
	Ref        string     `json:"ref"`
	Before     string     `json:"before"`
	After      string     `json:"after"`
	Head       commit     `json:"head_commit"`
	Repository repository `json:"repository"`
	Sender     user       `json:"sender"`
}

// change is a Pushed if a branch moved. A webhook's test button sends a push that moves nothing.
func (p push) change() forge.Change {
	change := forge.Change{Action: forge.RepoSeen, Repo: p.Repository.repo(), Actor: p.Sender.person()}
	branch, isBranch := strings.CutPrefix(p.Ref, "refs/heads/")
	if !isBranch || forge.CommitOrNone(p.After) == "" || p.After == p.Before {
		return change
	}
	// The payload has no date of its own. The push came after its commit, and after the repository's last update.
	change.Action, change.At = forge.Pushed, max(p.Head.Timestamp.Time, change.Repo.UpdatedAt)
	change.Push = forge.Push{Branch: branch, SHA: p.After, Before: forge.CommitOrNone(p.Before), Title: p.Head.title(), URL: p.Head.URL}
	return change
}

func translatePush(payload []byte) (string, []forge.Change, error) {
	var p push
	if err := forge.Decode(payload, &p); err != nil {
		return "", nil, err
	}
	return "", []forge.Change{p.change()}, nil
}

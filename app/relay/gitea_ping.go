package relay

type giteaPing struct {
	Ref          string         `json:"ref"`
	Before       string         `json:"before"`
	After        string         `json:"after"`
	CompareURL   string         `json:"compare_url"`
	Commits      [0]commit      `json:"commits"`
	TotalCommits int            `json:"total_commits"`
	Repository   pingRepository `json:"repository"`
	Pusher       pingAccount    `json:"pusher"`
	Sender       pingAccount    `json:"sender"`
}

// pingGitea has Forgejo's headers too, since a connection does not say which of the two it is.
func pingGitea(p Ping) Request {
	p = p.withRepo()
	headers := map[string]string{}
	for _, prefix := range []string{"X-Gitea-", "X-Forgejo-", "X-Gogs-", "X-GitHub-"} {
		headers[prefix+"Event"], headers[prefix+"Event-Type"], headers[prefix+"Delivery"] = "push", "push", p.DeliveryID
	}
	sender := pingAccount{Login: p.Sender, Username: p.Sender}
	return pingRequest(giteaPing{
		Ref: pingRef, Before: noCommit, After: noCommit, Pusher: sender, Sender: sender,
		Repository: p.repository(pingAccount{ID: p.Owner.ID, Login: p.Owner.Name, Username: p.Owner.Name}),
	}, headers)
}

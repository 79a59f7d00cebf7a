package relay

import (
	"strconv"

	"belfry/app/model"
)

type githubPing struct {
	Zen          string         `json:"zen"`
	HookID       int64          `json:"hook_id"`
	Hook         githubHook     `json:"hook"`
	Repository   pingRepository `json:"repository,omitzero"`
	Organization pingAccount    `json:"organization,omitzero"`
	Sender       pingAccount    `json:"sender,omitzero"`
}

type githubHook struct {
	Type     string            `json:"type"`
	ID       int64             `json:"id"`
	Name     string            `json:"name"`
	IsActive bool              `json:"active"`
	Events   []model.EventKind `json:"events"`
	Config   map[string]string `json:"config"`
	Created  model.Time        `json:"created_at"`
	Updated  model.Time        `json:"updated_at"`
}

func pingGitHub(p Ping) Request {
	ping := githubPing{Zen: "Passed on by Belfry.", HookID: p.HookID, Sender: pingAccount{Login: p.Sender}, Hook: githubHook{
		Type: "Organization", ID: p.HookID, Name: "web", IsActive: true, Events: append([]model.EventKind{}, p.Events...),
		Config: map[string]string{"content_type": "json", "insecure_ssl": "0"}, Created: p.At, Updated: p.At,
	}}
	if p.Repo.Name == "" {
		ping.Organization = pingAccount{ID: p.Owner.ID, Login: p.Owner.Name}
	} else {
		p = p.withRepo()
		ping.Hook.Type, ping.Repository = "Repository", p.repository(pingAccount{ID: p.Owner.ID, Login: p.Owner.Name})
	}
	return pingRequest(ping, map[string]string{
		"User-Agent": "GitHub-Hookshot/belfry", "X-GitHub-Event": "ping", "X-GitHub-Delivery": p.DeliveryID,
		"X-GitHub-Hook-ID": strconv.FormatInt(p.HookID, 10),
	})
}

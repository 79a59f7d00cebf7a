package connection

import (
	"time"

	"belfry/app/forge"
	"belfry/app/forge/gitea"
	"belfry/app/forge/github"
	"belfry/app/forge/gitlab"
	"belfry/app/model"
)

// forgeKinds says how each kind of forge is reached.
var forgeKinds = map[model.ForgeKind]struct {
	publicURL        string // the default address: that of the public service, if the kind has one
	adapter          forge.Adapter
	newAPI           func(url, token string) forge.API
	newInbox         func(url, token string, me forge.Person) forge.Inbox
	newCorrespondent func(url, token string, me forge.Person) forge.Correspondent
	signIn           func(url string, app forge.OAuthApp, now func() time.Time) forge.SignIn
}{
	model.GitHub: {
		"https://github.com", github.Adapter{}, func(url, token string) forge.API { return github.NewAPI(url, token) },
		github.NewInbox, github.NewCorrespondent, github.SignIn,
	},
	model.Gitea: {
		"", gitea.Adapter{}, func(url, token string) forge.API { return gitea.NewAPI(url, token) },
		gitea.NewInbox, gitea.NewCorrespondent, gitea.SignIn,
	},
	model.GitLab: {
		"https://gitlab.com", gitlab.Adapter{}, func(url, token string) forge.API { return gitlab.NewAPI(url, token) },
		gitlab.NewInbox, gitlab.NewCorrespondent, gitlab.SignIn,
	},
}

// NewAPI reads a connection's forge with a token for it.
func NewAPI(c model.Connection, token string) forge.API {
	return forgeKinds[c.Kind].newAPI(c.URL, token)
}

// NewInbox reads a person's notifications on a connection's forge, with their own token.
func NewInbox(c model.Connection, token string, me forge.Person) forge.Inbox {
	return forgeKinds[c.Kind].newInbox(c.URL, token, me)
}

// NewCorrespondent reads and answers threads on a connection's forge, with a person's own token.
func NewCorrespondent(c model.Connection, token string, me forge.Person) forge.Correspondent {
	return forgeKinds[c.Kind].newCorrespondent(c.URL, token, me)
}

package forge

import (
	"context"

	"belfry/app/model"
)

// API reads a forge with a connection's token. A value serves one sync: it may
// remember what it has read. Its errors are those of package rest.
type API interface {
	// Token proves the token, and reads the forge's clock.
	Token(ctx context.Context) (Token, error)
	// OwnOrgs names the organizations that the token's account runs.
	OwnOrgs(ctx context.Context) ([]string, error)
	// Org reads an organization whole. It fails where the token would see only a part.
	Org(ctx context.Context, name string) (Org, error)
	Repos(ctx context.Context, org string) ([]Repo, error)
	// Repo finds a repository whatever it is now called.
	Repo(ctx context.Context, id int64) (Repo, error)
	// RepoNamed finds the repository that has a full name now.
	RepoNamed(ctx context.Context, fullName string) (Repo, error)
	// Readers may list someone once for each way in.
	Readers(ctx context.Context, repo Repo) ([]Reader, error)
	Watchers(ctx context.Context, repo Repo) ([]Person, error)
	// Changes lists what has happened in a repository since a time, each
	// thread's in order. Since none, it lists the past of the open pull requests.
	Changes(ctx context.Context, repo Repo, since model.Time) ([]Change, error)
	// Hook looks at an organization's webhook to url. Deliveries that failed
	// before upSince are not held against it.
	Hook(ctx context.Context, org, url string, upSince model.Time) (Hook, error)
	// CreateHook makes that webhook, in place of any that is there.
	CreateHook(ctx context.Context, org, url, secret string) error
}

// Token is what a forge says of a token that it accepts.
type Token struct {
	ExpiresAt model.Time // none if it never does, or the forge does not say
	Now       model.Time // by the forge's clock
}

// Org is an organization, or a top-level group of GitLab.
type Org struct {
	ID      int64 // none if the forge lists its teams and does not describe it
	Name    string
	Members []Person
	Admins  []Person
	Teams   []Roster
}

// Roster is a team with its members.
type Roster struct {
	Team
	Members []Person
}

// Reader is someone whom the forge lets into a repository.
type Reader struct {
	Person
	Kinds   model.ThreadKinds
	IsAdmin bool
	// IsTrusted says that the role suffices for confidential threads and internal notes.
	IsTrusted bool
}

// Hook is the state of the webhook through which a forge reaches Belfry.
type Hook struct {
	Exists bool
	// Trouble says why it does not deliver: "is switched off". Empty if it does.
	Trouble string
}

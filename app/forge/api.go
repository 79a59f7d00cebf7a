package forge

import (
	"context"

	"belfry/app/model"
)

// API reads a forge with a connection's token. Make a new one for each sync,
// since it may cache what it has read. Its errors are those of package rest.
type API interface {
	// Token checks that the forge accepts the token, and reads the forge's clock.
	Token(ctx context.Context) (Token, error)
	// OwnOrgs names the organizations that the token's account administers.
	OwnOrgs(ctx context.Context) ([]string, error)
	// Org reads an organization with all its members and teams. It fails if the token would
	// see only a part of them. With the error it returns the id and name, if it got that far.
	Org(ctx context.Context, name string) (Org, error)
	Repos(ctx context.Context, org string) ([]Repo, error)
	// Repo finds a repository by its id, even if it has been renamed.
	Repo(ctx context.Context, id int64) (Repo, error)
	// RepoNamed finds the repository that currently has this full name.
	RepoNamed(ctx context.Context, fullName string) (Repo, error)
	// Readers may list someone several times: once for each team or grant that gives them access.
	Readers(ctx context.Context, repo Repo) ([]Reader, error)
	Watchers(ctx context.Context, repo Repo) ([]Person, error)
	// Changes lists what has happened to a repository's issues, pull requests and releases since
	// a time, in order within each thread. If since is zero, it lists the whole history of the
	// open pull requests.
	Changes(ctx context.Context, repo Repo, since model.Time) ([]Change, error)
	// OtherChanges is Changes for discussions, comments on commits, alerts and deployments. It is
	// called less often, and leaves out what the repository has switched off or the token may not
	// read. It lists every deployment that waits for approval, however old.
	OtherChanges(ctx context.Context, repo Repo, since model.Time) ([]Change, error)
	// OpenNumbers lists the open issues, the open pull requests, or the deployments that wait.
	OpenNumbers(ctx context.Context, repo Repo, kind model.ThreadKind) ([]int64, error)
	// ThreadChanges is Changes for one issue, pull request or deployment. For an issue that has
	// moved it gives Moved. For a thread that is deleted, its error is rest.Missing.
	ThreadChanges(ctx context.Context, repo Repo, kind model.ThreadKind, number int64, since model.Time) ([]Change, error)
	// Head gives the push that brought the default branch to its head. If that head is known
	// already, or the repository is empty, it gives the zero Change.
	Head(ctx context.Context, repo Repo, knownSHA string) (Change, error)
	// Checks lists the latest result of each check on a commit, and leaves out the runs of a workflow
	// that a later run has replaced. Pull is the number of the pull request whose head the commit is,
	// or zero for the default branch's.
	Checks(ctx context.Context, repo Repo, sha string, pull int64) ([]Change, error)
	// Diff lists the files that a pull request changes. Of known it reads the Number, HeadSHA, BaseBranch and UpdatedAt.
	// While the forge has only the list of an earlier head, or none, its error is rest.Unready.
	Diff(ctx context.Context, repo Repo, known Thread) (Diff, error)
	// Hook checks an organization's webhook to url. It ignores deliveries that failed
	// before upSince, when Belfry may not have been running.
	Hook(ctx context.Context, org, url string, upSince model.Time) (Hook, error)
	// CreateHook makes that webhook, replacing any that exists.
	CreateHook(ctx context.Context, org, url, secret string) error
}

// Token is what a forge says of a token that it accepts.
type Token struct {
	ExpiresAt model.Time // zero if it never expires, or the forge does not say
	Now       model.Time // by the forge's clock
}

// Org is an organization, or a top-level group of GitLab.
type Org struct {
	ID      int64 // zero if the forge lists the organization's teams but does not describe it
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
	// Fault says why it does not deliver: "is switched off". Empty if it does.
	Fault string
	// IsOutdated says that it lacks some of the events that CreateHook subscribes to.
	IsOutdated bool
}

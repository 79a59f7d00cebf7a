package forge

import (
	"context"
	"errors"

	"belfry/app/model"
)

// API reads a forge with a connection's token. Make a new one for each sync,
// since it may cache what it has read. Its errors are those of package rest.
type API interface {
	// Token checks that the forge accepts the token, and reads the forge's clock.
	Token(ctx context.Context) (Token, error)
	// OwnOrgs names the organizations that the token's account administers.
	OwnOrgs(ctx context.Context) ([]string, error)
	// Org reads an organization with its members and the list of its teams. It fails if the token
	// would see only a part of them. With the error it returns the id and name, if it got that far.
	Org(ctx context.Context, name string) (Org, error)
	Teams(ctx context.Context, org string) ([]OrgTeam, error)
	TeamMembers(ctx context.Context, org string, team Team) ([]Person, error)
	Repos(ctx context.Context, org string) ([]Repo, error)
	// Repo finds a repository by its id, even if it has been renamed.
	Repo(ctx context.Context, id int64) (Repo, error)
	// RepoNamed finds the repository that currently has this full name.
	RepoNamed(ctx context.Context, fullName string) (Repo, error)
	// Access reads a repository's grants. Where the forge does not tell them apart, it lists every reader.
	Access(ctx context.Context, repo Repo, known KnownOrg) (Access, error)
	Watchers(ctx context.Context, repo Repo) ([]Person, error)
	// Changes lists what has happened to a repository's issues, pull requests and releases since
	// a time, in order within each thread. If since is zero, it lists the whole history of the
	// open pull requests. It reads only the issues and pull requests that are wanted, or all if
	// wants is nil. With an error it returns the threads that it has read whole.
	Changes(ctx context.Context, repo Repo, since model.Time, wants func(Thread) bool) ([]Change, error)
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
	// CreateHook makes that webhook, replacing any that exists. It has the events that Belfry uses, and as far
	// as the forge takes them, the extra ones and those of the webhook that it replaces.
	CreateHook(ctx context.Context, org, url, secret string, extra ...model.EventKind) error
	// AddHookTriggers adds events to that webhook, as far as the forge takes them, and keeps all else that it has.
	// It never makes a webhook, since each repository may have one, whose events would then come twice.
	AddHookTriggers(ctx context.Context, org, url, secret string, wanted model.Triggers) error
}

// ErrNoHook says that there is no webhook to add events to.
var ErrNoHook = errors.New("it has been deleted or switched off")

// Asker is an API whose Access may be incomplete.
type Asker interface {
	// Reader asks about one person, by their login. The result has no rights if they may not read the repository.
	Reader(ctx context.Context, repo Repo, person Person) (Reader, error)
}

// Token is what a forge says of a token that it accepts.
type Token struct {
	ExpiresAt model.Time // zero if it never expires, or the forge does not say
	Now       model.Time // by the forge's clock
}

// Hook is the state of the webhook through which a forge reaches Belfry.
type Hook struct {
	Exists bool
	// Fault says why it does not deliver: "is switched off". Empty if it does.
	Fault string
	// IsOutdated says that it lacks some of the events that CreateHook subscribes to.
	IsOutdated bool
	// IsOnRepos says that each repository has a webhook. Triggers then has only what all that were read send.
	IsOnRepos bool
	Triggers  model.Triggers
	// Unavailable are the triggers that this kind of webhook is known not to offer.
	Unavailable model.Triggers
}

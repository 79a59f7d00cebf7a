package model

import (
	"regexp"
	"strings"
)

// ForgeKind is the software that a connected forge runs.
type ForgeKind string

// Forgejo connects as Gitea.
const (
	GitHub ForgeKind = "github"
	Gitea  ForgeKind = "gitea"
	GitLab ForgeKind = "gitlab"
)

// Connection is one connected forge, without its secrets.
type Connection struct {
	ID       ConnectionID
	Name     string
	Kind     ForgeKind
	URL      string
	HasToken bool // or a GitHub App in its place
	// HasApp is set while the forge is read through a GitHub App.
	HasApp bool
	// KeepsExcerpts is set if excerpts of its comments, reviews and descriptions are stored.
	KeepsExcerpts bool
}

// Label is the name of the software.
func (k ForgeKind) Label() string {
	return map[ForgeKind]string{GitHub: "GitHub", Gitea: "Gitea", GitLab: "GitLab"}[k]
}

// Path is the connection's page.
func (c Connection) Path() string { return "/admin/connections/" + c.Name }

// SlugOf is the slug of an organization or a repository that has this full name on the forge. A project
// in a GitLab subgroup, such as acme/tools/cli, becomes acme@corp/tools~cli.
func (c Connection) SlugOf(fullName string) string {
	org, repo, isRepo := strings.Cut(fullName, "/")
	if isRepo {
		return SlugSegment(org) + "@" + c.Name + "/" + SlugSegment(repo)
	}
	return SlugSegment(org) + "@" + c.Name
}

var unsafeInSlug = regexp.MustCompile(`[^\w.+~-]`)

// SlugSegment turns a forge's name into one segment of a slug.
func SlugSegment(name string) string {
	return unsafeInSlug.ReplaceAllString(strings.ReplaceAll(name, "/", "~"), "-")
}

var connectionInSlug = regexp.MustCompile(`@[^/]*`)

// NameOfSlug is the opposite of SlugOf: it turns acme@corp/tools~cli into acme/tools/cli. It leaves such a name as it is.
func NameOfSlug(slug string) string {
	return strings.ReplaceAll(connectionInSlug.ReplaceAllString(slug, ""), "~", "/")
}

// HookPath is where the forge sends its webhooks.
func (c Connection) HookPath() string { return "/hooks/" + c.Name }

// ConnectionSummary is a connection as the list of them shows it.
type ConnectionSummary struct {
	Connection
	Repos       int64
	Linked      int64
	OwnTokens   int64 // how many people use their own token
	LastEventAt Time
}

// Identity is a forge account, with the Belfry account that it is linked to, if any.
type Identity struct {
	ForgeID      int64
	ForgeLogin   string
	Login        string // Belfry's; empty if unlinked
	OpenRequests int64
}

// SignInPath starts a sign-in through the connection's forge.
func (c Connection) SignInPath() string { return "/login/with/" + c.Name }

// CallbackPath is where the forge sends the person back to.
func (c Connection) CallbackPath() string { return c.SignInPath() + "/callback" }

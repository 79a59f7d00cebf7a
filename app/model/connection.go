package model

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
	HasToken bool
}

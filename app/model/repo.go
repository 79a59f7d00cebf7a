package model

import "strings"

// Org owns repositories: an organization in Belfry, or an organization, group
// or user on a connected forge.
type Org struct {
	ID           OrgID
	ConnectionID ConnectionID // none for a local organization
	ForgeID      int64
	Name         string // as people know it: acme
	Slug         string // as paths have it: acme, or acme@corp
	IsPersonal   bool   // only people's own tokens have brought it
	// IsDeleted is set while its rows are being removed. Nothing finds it by name.
	IsDeleted bool
}

// Team is a named group within an organization.
type Team struct {
	ID      TeamID
	OrgID   OrgID
	ForgeID int64
	Name    string
	// IsPersonal is set if only people's own tokens have brought it.
	IsPersonal bool
}

// Repo is a repository, local or on a connected forge.
type Repo struct {
	ID            RepoID
	OrgID         OrgID
	ConnectionID  ConnectionID // none for a local repository
	ForgeID       int64
	Slug          string // as paths have it: acme/api, or acme@corp/tools~cli
	FullName      string // as people know it: acme/api, or acme/tools/cli
	IsPrivate     bool
	PublicKinds   ThreadKinds // what people without a grant may read
	ForgeURL      string
	DefaultBranch string // empty until the forge has said
	IsPersonal    bool   // only people's own tokens have brought it
}

// Local tells whether the repository lives in Belfry itself.
func (r Repo) Local() bool { return r.ConnectionID == 0 }

// Path is the repository's page in Belfry.
func (r Repo) Path() string { return "/" + r.Slug }

// OrgSlug is the first segment of the repository's path.
func (r Repo) OrgSlug() string {
	org, _, _ := strings.Cut(r.Slug, "/")
	return org
}

// Permission is what someone may do in a repository. Each includes those below it.
type Permission int

// The permissions, weakest first.
const (
	NoAccess Permission = iota
	Read
	Write
	Admin
)

func (p Permission) String() string { return [...]string{"none", "read", "write", "admin"}[p] }

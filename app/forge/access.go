package forge

import (
	"strings"

	"belfry/app/model"
)

// These are who belongs where on a forge, and what that lets them read.

// Owner is the first segment of the repository's name.
func (r Repo) Owner() string {
	owner, _, _ := strings.Cut(r.FullName, "/")
	return owner
}

// Org is an organization, or a top-level group of GitLab.
type Org struct {
	ID   int64 // zero if the forge lists the organization's teams but does not describe it
	Name string
	// Members and Admins are nil if the token may not list them. Restricted are those of the members who get nothing from being one.
	Members, Restricted, Admins []Person
	Teams                       []OrgTeam
	// Base is what every member may do in every repository. It counts only if HasBase is set.
	Base    model.Permission
	HasBase bool
}

// OrgTeam is a team as its organization lists it.
type OrgTeam struct {
	Team
	// ParentID is the team of which this one's members count as members too, or zero.
	ParentID int64
}

// MemberAccess is what a repository gives the members of its organization.
type MemberAccess int

// The kinds of MemberAccess.
const (
	BaseAccess    MemberAccess = iota // the organization's base permission
	OpenToMembers                     // that, and at least reading
	NoBaseAccess                      // nothing, whatever the base permission is
)

// Rights are what a grant gives.
type Rights struct {
	Kinds   model.ThreadKinds
	IsAdmin bool
	// IsTrusted says that the role suffices for confidential threads and internal notes.
	IsTrusted bool
}

// FullRights reach every kind of thread, also a confidential one.
func FullRights(isAdmin bool) Rights {
	return Rights{Kinds: model.AccessKinds, IsAdmin: isAdmin, IsTrusted: true}
}

// With adds the rights of another grant.
func (r Rights) With(other Rights) Rights {
	return Rights{Kinds: r.Kinds | other.Kinds, IsAdmin: r.IsAdmin || other.IsAdmin, IsTrusted: r.IsTrusted || other.IsTrusted}
}

// Permission is the rights as Belfry stores them. It does not tell writing from reading on a forge.
func (r Rights) Permission() model.Permission {
	if r.IsAdmin {
		return model.Admin
	}
	return model.Read
}

// Reader is someone whom the forge lets into a repository.
type Reader struct {
	Person
	Rights
}

// TeamGrant lets a team's members into a repository.
type TeamGrant struct {
	Team
	Rights
}

// Access is who may read a repository, apart from what its organization gives to all members.
type Access struct {
	Direct []Reader
	Teams  []TeamGrant
	// Others are readers whom the forge lists without saying how they get in. They may include those above.
	Others []Reader
	// IsComplete says that Others has every reader, so that there is no need to ask about anyone.
	IsComplete bool
}

// KnownOrg is what Belfry knows of a repository's organization, and so need not learn from the repository.
type KnownOrg struct {
	// IsKnown says that its members and base permission are known.
	IsKnown bool
	// Readers is how many read the repository as members.
	Readers int64
}

// Removal is access that a webhook says has been taken away. Its ids are the forge's.
type Removal struct {
	Kind                            RemovalKind
	PersonID, OrgID, TeamID, RepoID int64
}

// RemovalKind is what was removed from what.
type RemovalKind int

// The kinds of Removal. Beside each are the fields that it has.
const (
	LeftOrg         RemovalKind = iota + 1 // PersonID, OrgID
	LeftTeam                               // PersonID, OrgID, TeamID
	LeftGroup                              // PersonID, and a GitLab group as OrgID and TeamID, since it may be either
	LeftRepo                               // PersonID, RepoID
	TeamLeftRepo                           // OrgID, TeamID, RepoID
	TeamDeleted                            // OrgID, TeamID
	RepoMoved                              // RepoID; it has another owner
	ClosedToMembers                        // RepoID; it was internal, and is private
)

package model

// OrgSummary is an organization as the list of them shows it.
type OrgSummary struct {
	Org
	Repos int64
	Teams int64
}

// OrgDetails is an organization with all that is in it.
type OrgDetails struct {
	Org
	Repos  []Repo
	Teams  []TeamRoster
	Admins []Person
}

// TeamRoster is a team with its members.
type TeamRoster struct {
	Team
	Members []Person
}

// Collaborator is someone who was given a permission in a repository.
type Collaborator struct {
	Login      string
	Permission Permission
}

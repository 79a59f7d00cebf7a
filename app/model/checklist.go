package model

// Checklist is how far a new person has come in setting Belfry up.
type Checklist struct {
	IsWatching     bool
	HasRepos       bool // there is something that they could watch
	HasOwnToken    bool
	HasHours       bool
	HasBrowser     bool
	HasDestination bool
	CanMail        bool
	CanPush        bool
	IsAlone        bool // nobody else has an account
	Forges         []ForgeLink
}

// ForgeLink is a connected forge, and whether someone has an account linked on it.
type ForgeLink struct {
	Connection
	IsLinked bool
}

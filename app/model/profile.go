package model

// Profile is an account with its ways of signing in.
type Profile struct {
	User
	HasPassword  bool
	Identities   []LinkedIdentity
	PasswordMail LinkMail // of a password link that still works
}

// IsInvited tells whether nobody has claimed the account yet.
func (p Profile) IsInvited() bool { return !p.HasPassword && len(p.Identities) == 0 }

// LinkedIdentity is someone's account on a connected forge.
type LinkedIdentity struct {
	PersonID   PersonID
	ForgeID    int64
	Login      string
	Connection string // its name
	Kind       ForgeKind
}

// AccountDetails is all that the pages about one account show.
type AccountDetails struct {
	Profile
	PendingEmail string   // an address that waits to be confirmed
	PendingMail  LinkMail // of the link that confirms it
	EmailSharers []string // the logins of other accounts with the same address
	Sessions     int64
	Tokens       []APIToken
}

// APIToken is a token without its secret.
type APIToken struct {
	ID        int64
	Name      string
	CreatedAt Time
}

// Invitation is a link that sets an account's password. It is shown once and not stored.
type Invitation struct {
	User     User
	Link     string
	IsMailed bool
}

// Newcomer is someone whom a forge has vouched for, and who has no account linked to it yet.
type Newcomer struct {
	Connection Connection
	Login      string // on the forge
	Email      string // verified by the forge, or empty
}

// Namesakes says which of a newcomer's names are in use in Belfry.
type Namesakes struct {
	IsLoginTaken bool
	IsEmailTaken bool
	Invited      string // the login of such an account that nobody has claimed yet
}

// ForgeAccount is a person's account on one connection, if they have linked one.
type ForgeAccount struct {
	Connection Connection
	PersonID   PersonID // none if no account there is linked
	Login      string
	HasSignIn  bool
}

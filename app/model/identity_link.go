package model

// IdentityLink joins an account on a forge to a Belfry account, and says what rests on it.
type IdentityLink struct {
	Connection Connection
	ForgeID    int64
	ForgeLogin string // empty until an event has named it
	User       User
	// IsOnlyWayIn says that the user has no password, and no other forge to sign in through.
	IsOnlyWayIn bool
	// IsOnlyAdmission says that without this link the rule for leavers suspends the user.
	IsOnlyAdmission bool
}

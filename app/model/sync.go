package model

import "time"

// TokenWarning is how long before a forge's token expires its administrators are told.
const TokenWarning = 14 * 24 * time.Hour

// Sync is where a connection stands with its forge's API.
type Sync struct {
	SyncedAt Time // the last time that all was read; none before the first
	NextAt   Time
	Error    string // why the last try failed; empty if it did not
	Failures int    // in a row
	// Gaps say what the token may not read.
	Gaps           []string
	TokenExpiresAt Time
	Repos          int
	Readers        int
	Deferred       int // events that wait for the next sync
}

// ForgeOrg is an organization on a connected forge.
type ForgeOrg struct {
	Name string
	// IsAdmitted says that an administrator named it, so its members may sign in.
	IsAdmitted bool
	HasHook    bool   // as far as the token can see
	HookFault  string // "is switched off"; empty if it works
	// IsHookOutdated says that its webhook lacks events that Belfry uses.
	IsHookOutdated bool
}

// ForgeSetup is what an administrator has set up for a connection beyond its webhook.
type ForgeSetup struct {
	Sync     Sync
	Orgs     []ForgeOrg
	ClientID string // of the OAuth application; empty if there is none
	App      GitHubApp
}

// Admitted names the organizations whose members may sign in.
func (s ForgeSetup) Admitted() []string {
	names := []string{}
	for _, org := range s.Orgs {
		if org.IsAdmitted {
			names = append(names, org.Name)
		}
	}
	return names
}

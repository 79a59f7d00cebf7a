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
	Deferred       int // events that wait for the forge to say who may hear of them
	// Remaining is how many repositories the sync that is under way has yet to read.
	Remaining int
	// PausedUntil is set while that sync waits for the forge's rate limit to start again.
	PausedUntil Time
}

// SyncStep is a kind of work in a sync. The kinds are stored, and are done in the order of their numbers.
type SyncStep int64

// The steps. Those up to EndSurvey are the survey, which reads the organizations.
const (
	FindOrgs     SyncStep = 10
	ReadOrg      SyncStep = 20 // its members, and the list of its teams
	ListRepos    SyncStep = 30
	ReadTeam     SyncStep = 40
	EndSurvey    SyncStep = 50
	PlanTurns    SyncStep = 60
	CheckHook    SyncStep = 70
	RereadAccess SyncStep = 80  // of a repository where a webhook has changed it
	TakeTurn     SyncStep = 90  // a repository's access, watchers and catch-up
	ContinueTurn SyncStep = 100 // the rest of a long one
	ReadIdle     SyncStep = 110 // the access of an idle repository that has no known reader
)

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

package views

import (
	"strconv"

	"belfry/app/model"
)

// connectionFault is something that is wrong with a connection.
type connectionFault struct {
	tone     Tone
	label    string // for a tag
	sentence string
}

// connectionFaults lists what is wrong with a connection, the worst first.
func connectionFaults(c Chrome, connection model.Connection, setup model.ForgeSetup, refusal model.InboundRefusal) []connectionFault {
	faults := appFaults(connection, setup.App)
	// A sync that fails for want of an installation is no further news.
	if setup.Sync.Error != "" && (!connection.HasApp || setup.App.State == model.AppInstalled) {
		faults = append(faults, connectionFault{Bad, "Sync failing", "The last sync failed: " + setup.Sync.Error + "."})
	}
	for _, org := range setup.Orgs {
		if org.HookFault != "" {
			faults = append(faults, connectionFault{Bad, "Webhook broken", "The webhook of " + org.Name + " " + org.HookFault + ". Until it is repaired, its events arrive only with each sync."})
		}
	}
	if refusal.At != 0 {
		faults = append(faults, connectionFault{Warn, "Request refused", "A request was refused (" + c.Clock(refusal.At) + "): " + refusal.Reason + "."})
	}
	if len(setup.Sync.Gaps) > 0 {
		faults = append(faults, connectionFault{Warn, "Partly synced", "The token cannot read everything, so some access may be out of date."})
	}
	if expiry := setup.Sync.TokenExpiresAt; expiry > c.Now && expiry.Sub(c.Now) <= model.TokenWarning {
		faults = append(faults, connectionFault{Warn, "Token expiring", "The API token expires on " + c.Date(expiry) + "."})
	}
	return faults
}

func isOnlyOutdated(org model.ForgeOrg) bool {
	return org.HasHook && org.IsHookOutdated && org.HookFault == ""
}

// missedByOldHook completes "Until it is updated, …". Belfry does not keep which events a webhook lacks.
var missedByOldHook = map[model.ForgeKind]string{
	model.GitHub: "a failing default branch may be noticed late, and discussions, comments on commits, security alerts and deployments to approve may be missed",
	model.Gitea:  "pushes and results of checks may arrive only with a sync, so a failing default branch may be noticed late",
	model.GitLab: "a failing default branch may be noticed late, and deployments to approve may be missed",
}

// servesOnlyOwnTokens tells whether a connection is in use without a team's API token or webhook, and so lacks nothing.
func servesOnlyOwnTokens(c model.ConnectionSummary) bool {
	return c.OwnTokens > 0 && !c.HasToken && c.LastEventAt == 0
}

func ownTokenUsers(count int64) string {
	if count == 1 {
		return "1 person uses their own token"
	}
	return strconv.FormatInt(count, 10) + " people use their own token"
}

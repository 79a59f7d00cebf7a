package views

import (
	"reflect"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
)

// hookGapGroup is what the webhooks of some organizations lack alike.
type hookGapGroup struct {
	model.HookGap
	orgs []string
}

func groupHookGaps(gaps []model.HookGap) (groups []hookGapGroup) {
	for _, gap := range gaps {
		org := gap.Org
		gap.Org = ""
		i := slices.IndexFunc(groups, func(group hookGapGroup) bool { return reflect.DeepEqual(group.HookGap, gap) })
		if i < 0 {
			i, groups = len(groups), append(groups, hookGapGroup{HookGap: gap})
		}
		groups[i].orgs = append(groups[i].orgs, org)
	}
	return groups
}

// subject names the webhook at the start of a sentence.
func (g hookGapGroup) subject(kind model.ForgeKind) string {
	switch {
	case g.AppURL != "":
		return "The GitHub App's webhook"
	case len(g.orgs) > 1:
		return kind.Label() + "'s webhook for each of " + rules.List(g.orgs)
	default:
		return kind.Label() + "'s webhook for " + g.orgs[0]
	}
}

// maxEventsUnfolded keeps the notice short for a relay of all events, which can lack dozens.
const maxEventsUnfolded = 8

func (g hookGapGroup) missingWords(kind model.ForgeKind) string {
	events := Plural(len(g.Missing), "event") + " that this relay wants"
	if g.IsOnRepos {
		return "Not every project of " + rules.List(g.orgs) + " sends Belfry " + events
	}
	return g.subject(kind) + " does not send " + events
}

// pronoun stands for what is missing.
func (g hookGapGroup) pronoun() string {
	if len(g.Missing) == 1 {
		return "it"
	}
	return "them"
}

// tone is calm if all that is missing is what "*" stands for.
func (g hookGapGroup) tone(needed model.Triggers) Tone {
	if g.Fault != "" || len(g.Unavailable)+len(g.Missing.Within(needed)) > 0 {
		return Warn
	}
	return Accent
}

func uncheckedWords(kind model.ForgeKind, gap model.RelayGap) string {
	switch {
	case gap.Unchecked == model.UncheckedWithoutToken:
		return "Without an API token Belfry cannot see which events " + kind.Label() + " sends it"
	case len(gap.UncheckedOrgs) > 0:
		return "Belfry has not read which events " + kind.Label() + " sends it for " + rules.List(gap.UncheckedOrgs)
	default:
		return "Belfry has not read which events " + kind.Label() + " sends it"
	}
}

// unreachableWords follow the event's name.
func unreachableWords(kind model.ForgeKind, reason model.UnreachableReason) string {
	return map[model.UnreachableReason]string{
		model.UnknownToForge:  "is not an event that " + kind.Label() + " is known to send. If it is a new one, tick it there and it is passed on.",
		model.OnlyToApps:      "is sent only to GitHub Apps, and this connection does not use one.",
		model.NotToApps:       "is not sent to GitHub Apps, and this connection uses one.",
		model.OnlyToOtherHook: "is not sent by an organization's or a repository's webhook.",
		model.NamesNoRepo:     "is about no repository, so only the relay of an organization or a whole connection gets it.",
		model.NamesNoOrg:      "does not say which organization it is about, so only the relay of a whole connection gets it.",
	}[reason]
}

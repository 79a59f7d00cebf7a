package local

import (
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

// The kinds of thread that a use case is for.
const (
	onlyIssues      = model.ThreadKinds(model.Issue)
	onlyPulls       = model.ThreadKinds(model.Pull)
	onlyAlerts      = model.ThreadKinds(model.Alert)
	onlyDeployments = model.ThreadKinds(model.Deployment)
	assignable      = onlyIssues | onlyPulls
	editable        = assignable | model.ThreadKinds(model.Discussion)
	commentable     = editable | model.ThreadKinds(model.Commit)
)

func checkKind(kind model.ThreadKind, allowed model.ThreadKinds) error {
	if allowed.Has(kind) {
		return nil
	}
	kinds := slices.DeleteFunc(slices.Clone(model.ThreadKindList), func(k model.ThreadKind) bool { return !allowed.Has(k) })
	return model.Refuse(model.KindInvalid, "this is only for %s, and not for %s", rules.List(model.Map(kinds, plural)), plural(kind))
}

func plural(kind model.ThreadKind) string { return strings.ReplaceAll(kind.String(), "_", " ") + "s" }

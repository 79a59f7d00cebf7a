package rules

import (
	"belfry/app/filter"
	"belfry/app/model"
)

// Rule is one of a person's rules, with its filter read.
type Rule struct {
	model.Rule
	Terms filter.Filter
}

// RuleOf reads a stored rule.
func RuleOf(rule model.Rule) Rule { return Rule{rule, filter.Of(rule.Filter)} }

// Ruling is what a person's rules make of one notification. In the zero value, the grid of preferences decides.
type Ruling struct {
	model.Rule // the one that decides
	// AwaitsPaths is set while paths that could change the ruling are on their way.
	// Rule is then the one that decides if they do not come in time.
	AwaitsPaths bool
}

// Deciding finds the first of a person's rules that matches a notification, apart from those that follow. In doubt
// nothing is silenced: a quiet rule that may match does not decide, nor does any rule after an immediate one that may.
// It also tells whether newer paths could change the result. If so, it has gone by the last ones that were read.
func Deciding(list []Rule, subject filter.Subject, isAddressed bool) (rule model.Rule, needsPaths bool) {
	rule, isInDoubt := firstMatch(list, &subject, isAddressed)
	if !isInDoubt || subject.Paths.Age == model.PathsCurrent {
		return rule, false
	}
	subject.OldestPaths = model.PathsOutdated
	rule, _ = firstMatch(list, &subject, isAddressed)
	return rule, true
}

func firstMatch(list []Rule, subject *filter.Subject, isAddressed bool) (_ model.Rule, isInDoubt bool) {
	for i := range list {
		rule := &list[i]
		spares := isAddressed && !rule.IsEvenAddressed
		if rule.Action == model.Follow || spares && rule.Action.IsQuiet() {
			continue
		}
		switch answer := rule.Terms.Match(subject); {
		case answer == filter.No:
		case answer == filter.Maybe && rule.Action.IsQuiet():
			isInDoubt = true
		case answer == filter.Maybe:
			return model.Rule{}, true
		case spares: // An immediate rule leaves it to the grid, and keeps it from the quiet rules below.
			return model.Rule{}, isInDoubt
		default:
			return rule.Rule, isInDoubt
		}
	}
	return model.Rule{}, isInDoubt
}

// Following finds the first of a person's follow rules that matches an event. If none does, it tells whether one may when the paths
// have been read. A pull request with more paths than its forge lists is followed in doubt. A draft is followed only by a rule that asks for drafts.
func Following(list []Rule, subject filter.Subject, isDraft bool) (_ model.Rule, needsPaths bool) {
	for i := range list {
		rule := &list[i]
		if rule.Action != model.Follow || isDraft && !rule.Terms.AsksFor(filter.Is, filter.Draft) {
			continue
		}
		switch answer := rule.Terms.Match(&subject); {
		case answer == filter.No:
		case answer == filter.Maybe && subject.Paths.Age != model.PathsCurrent:
			needsPaths = true
		default:
			return rule.Rule, false
		}
	}
	return model.Rule{}, needsPaths
}

// AsFollower is how someone hears of a thread through a follow rule.
func AsFollower(user model.UserID) model.Recipient {
	return model.Recipient{UserID: user, Reason: model.ReasonWatching}
}

// ReachesFollowers tells whether a follow rule can bring an event: it brings what a watcher would hear of.
func ReachesFollowers(event model.Event) bool { return ReachOf(event) != AddressedOnly }

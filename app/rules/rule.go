package rules

import (
	"slices"

	"belfry/app/filter"
	"belfry/app/model"
)

// Rule is one of a person's rules, with its filter read.
type Rule struct {
	model.Rule
	Terms filter.Filter
	// isOutranked is set if a rule above it can keep single events of a thread that it matches.
	isOutranked bool
}

// ListOf reads one person's stored rules, given in their order.
func ListOf(stored []model.Rule) []Rule {
	list := model.Map(stored, RuleOf)
	for i := 1; i < len(list); i++ {
		above := list[i-1]
		list[i].isOutranked = above.isOutranked || above.Action != model.Follow && above.Action != model.SendToDone && !above.Terms.IsAboutThread()
	}
	return list
}

// RuleOf reads a stored rule.
func RuleOf(rule model.Rule) Rule { return Rule{Rule: rule, Terms: filter.Of(rule.Filter)} }

// Follows tells whether the rule follows a thread that it matches. A draft is followed only by a rule that asks for drafts.
func (r *Rule) Follows(isDraft bool) bool {
	return r.Action == model.Follow && (!isDraft || r.Terms.AsksFor(filter.Is, filter.Draft))
}

// Ruling is what a person's rules make of one notification. In the zero value, the grid of preferences decides.
type Ruling struct {
	Rule *Rule // the one that decides, if one does
	// AwaitsPaths is set while paths that could change the ruling are on their way.
	// Rule is then the one that decides if they do not come in time.
	AwaitsPaths bool
}

// Rulings holds the rulings on one event, by its recipients.
type Rulings map[model.UserID]Ruling

// Action is that of the rule that decides, or empty.
func (r Ruling) Action() model.RuleAction {
	if r.Rule == nil {
		return ""
	}
	return r.Rule.Action
}

// SendsToDone tells whether the notification goes to Done now.
func (r Ruling) SendsToDone() bool { return r.Action() == model.SendToDone && !r.AwaitsPaths }

// DoneScope says what a rule takes along to Done, from a line that is in the inbox already. The line moves only if all of it may go.
type DoneScope struct{ TakesAll, TakesAddressed bool }

// DoneScope is wide for a rule about the thread, such as is:merged. One about the event, such as is:bot, takes nothing else along.
func (r *Rule) DoneScope() DoneScope {
	return DoneScope{TakesAll: r.Terms.IsAboutThread() && !r.isOutranked, TakesAddressed: r.IsEvenAddressed}
}

// NameOfRule is how a sentence refers to the rule with a filter.
func NameOfRule(filter string) string { return "your rule “" + Shorten(filter, 120) + "”" }

// Because completes "You hear of this because …".
func Because(to model.Recipient, on model.ThreadKind) string {
	if to.FollowedBy != "" {
		return NameOfRule(to.FollowedBy) + " follows this thread"
	}
	return to.Reason.Because(on)
}

// Deciding finds the first of a person's rules that matches a notification, apart from those that follow. In doubt
// nothing is silenced: a quiet rule that may match does not decide, nor does any rule after an immediate one that may.
// It also tells whether current paths would settle such a doubt.
func Deciding(list []Rule, subject filter.Subject, isAddressed bool) (rule *Rule, needsPaths bool) {
	rule, isInDoubt := firstMatch(list, subject, isAddressed, true)
	return rule, isInDoubt && subject.Paths.Age != model.PathsCurrent
}

// RulingOn is Deciding once it is known whether paths are on their way. If they are needed and are not, a rule about them does not apply.
func RulingOn(list []Rule, subject filter.Subject, isAddressed, arePathsComing bool) Ruling {
	rule, needsPaths := Deciding(list, subject, isAddressed)
	if needsPaths && !arePathsComing {
		rule, _ = firstMatch(list, subject, isAddressed, false)
	}
	return Ruling{Rule: rule, AwaitsPaths: needsPaths && arePathsComing && !isAddressed}
}

func firstMatch(list []Rule, subject filter.Subject, isAddressed, stopsInDoubt bool) (_ *Rule, isInDoubt bool) {
	for i := range list {
		rule := &list[i]
		spares := isAddressed && !rule.IsEvenAddressed
		if rule.Action == model.Follow || spares && rule.Action.IsQuiet() {
			continue
		}
		answer := rule.Terms.Match(&subject)
		isInDoubt = isInDoubt || answer == filter.Maybe
		if answer == filter.Maybe && rule.Action == model.SendAtOnce && rule.matchesByFormerPaths(subject) {
			answer = filter.Yes
		}
		switch {
		case answer == filter.Yes && !spares:
			return rule, isInDoubt
		case answer == filter.Yes, answer == filter.Maybe && rule.Action == model.SendAtOnce && stopsInDoubt:
			return nil, isInDoubt // The grid decides, and no quiet rule below.
		}
	}
	return nil, isInDoubt
}

// matchesByFormerPaths goes by a former head's paths, which are enough to tell someone, but never to silence.
func (r *Rule) matchesByFormerPaths(subject filter.Subject) bool {
	subject.OldestPaths = model.PathsOutdated
	return r.Terms.Match(&subject) == filter.Yes
}

// Following finds the first of a person's follow rules that matches an event, and tells whether current paths could change that. In doubt
// they are told: a rule matches by a former head's paths until the new ones are read, and matches a pull request with more paths than its forge lists.
func Following(list []Rule, subject filter.Subject, isDraft bool) (_ *Rule, needsPaths bool) {
	for i := range list {
		rule := &list[i]
		if !rule.Follows(isDraft) {
			continue
		}
		switch answer := rule.Terms.Match(&subject); {
		case answer == filter.No:
		case answer == filter.Maybe && subject.Paths.Age != model.PathsCurrent:
			if rule.matchesByFormerPaths(subject) {
				return rule, true
			}
			needsPaths = true
		default:
			return rule, false
		}
	}
	return nil, needsPaths
}

// AsFollower is how someone hears of a thread through the follow rule with a filter.
func AsFollower(user model.UserID, filter string) model.Recipient {
	return model.Recipient{UserID: user, Reason: model.ReasonWatching, FollowedBy: filter}
}

// ReachesFollowers tells whether a follow rule can bring an event: it brings what a watcher would hear of.
func ReachesFollowers(event model.Event) bool { return ReachOf(event) != AddressedOnly }

// WhyNeverFollows says, as a clause, why a follow rule with a filter could bring nothing. It is empty if it can.
func WhyNeverFollows(terms filter.Filter) string {
	for _, term := range terms {
		switch {
		case term.IsNegated:
		case term.Key == filter.Reason && !slices.Contains(term.Values, model.ReasonWatching.String()):
			return "what it brings has the reason watching, never " + term.Values[0]
		case term.Key == filter.Team:
			return "what comes through a team is addressed to you, and needs no following"
		case term.Key == filter.Event && !slices.ContainsFunc(term.Values, func(kind string) bool { return RuleFor(model.EventKind(kind)).Reach != AddressedOnly }):
			return "it brings what a watcher would hear of, and " + term.Values[0] + " goes only to those whom it addresses"
		}
	}
	return ""
}

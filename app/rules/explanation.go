package rules

import (
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
)

// ThreadFacts is what Belfry still knows of one person and a thread that they may read. The history
// uses it to explain, afterwards, why they did or did not hear of each event.
type ThreadFacts struct {
	User         model.UserID
	Logins       []string // their logins on the thread's forge
	Subscription model.Subscription
	WasNotified  bool
	HasEvents    bool
	LogBegins    model.Time // records from before this may have been pruned
}

// Finding sums up how the person stands to the thread.
func (h ThreadFacts) Finding() (model.Finding, string) {
	because := h.Subscription.Reasons.Strongest().Because()
	switch {
	case h.Subscription.IsUnsubscribed:
		return model.FindingUnsubscribed, "You unsubscribed from this thread. It sends you no mail or push, and only what is addressed to you reaches your inbox."
	case !h.Subscription.Active():
		return model.FindingNotSubscribed, "You are not subscribed to this thread. You will hear of it if you are asked, assigned or mentioned, take part, or watch its repository."
	case h.WasNotified:
		return model.FindingHeard, "You hear of this thread because " + because + "."
	case h.HasEvents:
		return model.FindingNothingYet, "You are subscribed because " + because + ", but nothing on record was for you."
	default:
		return model.FindingNothingYet, "You are subscribed because " + because + ", but no event arrived yet."
	}
}

// WhyMissed says why an event gave the person no notification. Past
// subscriptions are not stored, so it claims no more than follows from the event.
func (h ThreadFacts) WhyMissed(event model.Event) string {
	isNamed := slices.ContainsFunc(slices.Concat(event.Details.Reviewers, event.Details.Assignees), func(name string) bool {
		return slices.ContainsFunc(h.Logins, func(login string) bool { return strings.EqualFold(login, name) })
	})
	switch rule := RuleFor(event.Kind); {
	case event.Actor.UserID == h.User:
		return "You did this yourself"
	case event.CreatedAt < h.LogBegins:
		return "It is older than the log, so Belfry no longer knows whether you were told"
	case isNamed:
		return "It names you, but you had just been told through your team, or had no access or no linked account yet"
	case rule.Reach == AddressedOnly && rule.ToAuthor:
		return "Only the author hears of this"
	case rule.Reach == AddressedOnly:
		return "Only those whom it names hear of this"
	case rule.Reach == Watchers:
		return "You were not mentioned, and were not watching the repository for this"
	default:
		return "You were not subscribed at the time"
	}
}

// ExplainUnknownAddress explains an address that leads to no thread the person may read. It
// is given nothing of the thread, so it cannot give away whether there is one.
// Forges are the connections at the address's host.
func ExplainUnknownAddress(host string, isOwnHost bool, forges []model.ForgeLink) (model.Finding, string) {
	switch {
	case !isOwnHost && len(forges) == 0:
		return model.FindingNotConnected, fmt.Sprintf("No event arrived: no forge at %s is connected to this Belfry.", host)
	case !isOwnHost && !slices.ContainsFunc(forges, func(f model.ForgeLink) bool { return f.IsLinked }):
		return model.FindingNotLinked, fmt.Sprintf("Your account on %s is not linked to this one, so Belfry cannot tell what concerns you there.", host)
	default:
		return model.FindingNoEvent, "No event arrived for such a thread, or you may not read it. If the address is right, ask an administrator whether the forge sends its repository's webhooks."
	}
}

// MutedSentence says which mute covers a thread now, or nothing.
func MutedSentence(settings Settings, thread model.Thread, now model.Time) string {
	mute, muted := settings.MuteOf(model.Event{Thread: thread}, now)
	if !muted {
		return ""
	}
	return asSentence(Target{Settings: settings, Now: now}.whyMuted(mute))
}

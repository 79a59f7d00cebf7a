package rules

import (
	"fmt"
	"slices"

	"belfry/app/model"
)

// ThreadFacts is what Belfry still knows of one person and a thread that they may read. The history
// uses it to explain, afterwards, why they did or did not hear of each event.
type ThreadFacts struct {
	User         model.UserID
	Kind         model.ThreadKind
	Forge        string           // the name of the thread's connection; empty for a local thread
	Logins       []string         // their logins there
	People       []model.PersonID // their local person, and those who are linked to it there
	Subscription model.Subscription
	WasNotified  bool
	HasEvents    bool
	LogBegins    model.Time // records from before this may have been pruned
}

// IsUnlinked tells whether the thread is on a forge where the person has no linked account.
// Only an administrator can read such a thread.
func (facts ThreadFacts) IsUnlinked() bool { return facts.Forge != "" && len(facts.Logins) == 0 }

// Finding sums up how the person stands to the thread.
func (facts ThreadFacts) Finding() (model.Finding, string) {
	finding, sentence := facts.subscriptionFinding()
	switch {
	case !facts.IsUnlinked():
		return finding, sentence
	case finding == model.FindingNotSubscribed:
		return model.FindingNotLinked, notLinked(facts.Forge)
	default:
		return finding, sentence + " " + notLinked(facts.Forge)
	}
}

func notLinked(forge string) string {
	return "Your account on " + forge + " is not linked to this one, so Belfry cannot tell when you are asked, assigned or mentioned there."
}

func (facts ThreadFacts) subscriptionFinding() (model.Finding, string) {
	because := Because(facts.Subscription.AsRecipient(), facts.Kind)
	switch {
	case facts.Subscription.IsUnsubscribed:
		return model.FindingUnsubscribed, "You unsubscribed from this thread. It sends you no mail, push or chat, and only what is addressed to you reaches your inbox."
	case facts.Subscription.UnreadPathsFor != "":
		return model.FindingNotSubscribed, asSentence(NameOfRule(facts.Subscription.UnreadPathsFor)) + " may match this pull request, but Belfry has not read which files it changes, so the rule has brought you nothing."
	case !facts.Subscription.Active():
		return model.FindingNotSubscribed, "You are not subscribed to this thread. You will hear of it if you are asked, assigned or mentioned, take part, or watch its repository."
	case facts.WasNotified:
		return model.FindingHeard, "You hear of this thread because " + because + "."
	case facts.HasEvents:
		return model.FindingNothingYet, "You are subscribed because " + because + ", but nothing on record was for you."
	default:
		return model.FindingNothingYet, "You are subscribed because " + because + ", but no event is on record."
	}
}

// ExplainUnknownAddress explains an address that leads to no thread the person may read. It
// is given nothing of the thread, so it cannot give away whether there is one.
// Forges are the connections that the address points to.
func ExplainUnknownAddress(host string, isOwnHost bool, forges []model.ForgeLink) (model.Finding, string) {
	switch {
	case !isOwnHost && len(forges) == 0:
		return model.FindingNotConnected, fmt.Sprintf("No event arrived: no forge at %s is connected to this Belfry.", host)
	case len(forges) > 0 && !slices.ContainsFunc(forges, func(f model.ForgeLink) bool { return f.IsLinked }):
		return model.FindingNotLinked, notLinked(forges[0].Name)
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

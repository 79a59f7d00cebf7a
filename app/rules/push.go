package rules

import (
	"cmp"
	"fmt"
	"strings"

	"belfry/app/model"
)

// With these lengths, in characters, a payload fits one record however JSON escapes it.
const (
	maxPushTitle = 60
	maxPushBody  = 200
	maxPushLines = 3
)

// PushFor words a message as a push.
func PushFor(m model.Message) model.PushPayload {
	threads := m.Threads()
	if len(threads) == 1 && !m.Deliveries[0].IsReminder {
		return threadPush(threads[0])
	}
	// A message about several threads has a tag of its own, so that it does not silently replace the one before.
	push := model.PushPayload{Title: fmt.Sprintf("News in %d threads", len(threads)), URL: "/notifications", Tag: "message-" + m.ID}
	if m.Deliveries[0].IsReminder {
		push.Title, push.URL = fmt.Sprintf("%d review requests wait for you", len(threads)), "/reviews"
		if len(threads) == 1 {
			push.Title = "A review request waits for you"
		}
	}
	var lines []string
	for _, thread := range threads[:min(len(threads), maxPushLines)] {
		lines = append(lines, Shorten(pushSentence(mostImportant(thread)), maxPushBody/maxPushLines-1))
	}
	push.Body = strings.Join(lines, "\n")
	return push
}

func threadPush(deliveries []model.Delivery) model.PushPayload {
	n := mostImportant(deliveries)
	thread := n.Event.Thread
	push := model.PushPayload{Title: "Belfry", URL: "/notifications/open/" + thread.ID.String(), Tag: "thread-" + thread.ID.String()}
	if isPublic(thread) {
		push.Title = Shorten(thread.Repo.FullName, maxPushTitle)
		if thread.Repo.Local() {
			push.URL = thread.Path()
		}
	}
	var more string
	if len(deliveries) > 1 {
		more = fmt.Sprintf(" (and %d more)", len(deliveries)-1)
	}
	push.Body = Shorten(pushSentence(n), maxPushBody-len(more)) + more
	return push
}

// mostImportant is the newest of a thread's notifications that is addressed to the person, or else the newest.
func mostImportant(deliveries []model.Delivery) model.Notification {
	chosen := deliveries[0].Notification
	for _, d := range deliveries {
		if d.IsAddressed || !chosen.IsAddressed {
			chosen = d.Notification
		}
	}
	return chosen
}

func isPublic(thread model.Thread) bool {
	return !thread.Repo.IsPrivate && !thread.IsConfidential && thread.Repo.PublicKinds.Grants(thread.Kind)
}

// privateRefs stand in for the refs that are names and not numbers.
var privateRefs = map[model.ThreadKind]string{
	model.Release: "a release", model.Build: "A branch", model.Alert: "A security alert", model.Deployment: "an environment",
}

// pushSentence leaves out a private thread's title. It also leaves out the names of teams, checks,
// releases, branches and environments, since those often repeat the repository's name or the title.
func pushSentence(n model.Notification) string {
	if isPublic(n.Event.Thread) {
		return Sentence(n)
	}
	n.Event.Details = model.Details{Check: "A check", Verdict: n.Event.Details.Verdict, Reviewers: n.Event.Details.Reviewers}
	n.Event.Thread.Ref = cmp.Or(privateRefs[n.Event.Thread.Kind], n.Event.Thread.Ref)
	if n.Team == "" {
		return Lead(n)
	}
	return lead(n, "your team")
}

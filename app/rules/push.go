package rules

import (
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
	push := model.PushPayload{Tag: "message-" + m.ID}
	push.Title, push.URL = summaryOf(m, len(threads))
	var lines []string
	for _, thread := range threads[:min(len(threads), maxPushLines)] {
		lines = append(lines, Shorten(pushSentence(mostImportant(thread).Notification), maxPushBody/maxPushLines-1))
	}
	push.Body = strings.Join(lines, "\n")
	return push
}

// summaryOf is the title of a reminder or of a message about several threads, and the page that lists them.
func summaryOf(m model.Message, threads int) (title, path string) {
	switch {
	case !m.Deliveries[0].IsReminder:
		return fmt.Sprintf("News in %d threads", threads), "/notifications"
	case threads == 1:
		return "A review request waits for you", "/reviews"
	default:
		return fmt.Sprintf("%d review requests wait for you", threads), "/reviews"
	}
}

func threadPush(deliveries []model.Delivery) model.PushPayload {
	n := mostImportant(deliveries).Notification
	thread := n.Event.Thread
	push := model.PushPayload{Title: "Belfry", URL: OpaquePath(thread), Tag: "thread-" + thread.ID.String()}
	if IsPublic(thread) {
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
func mostImportant(deliveries []model.Delivery) model.Delivery {
	chosen := deliveries[0]
	for _, d := range deliveries {
		if d.IsAddressed || !chosen.IsAddressed {
			chosen = d
		}
	}
	return chosen
}

func pushSentence(n model.Notification) string {
	if IsPublic(n.Event.Thread) {
		return Sentence(n)
	}
	return DiscreetSentence(n)
}

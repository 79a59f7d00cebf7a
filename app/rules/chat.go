package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
)

// A chat message lists this many threads at most, and counts the rest.
const maxChatThreads = 20

// ChatWriter words messages for one destination.
type ChatWriter struct {
	BaseURL      string
	ShowsPrivate bool
	Excerpts     map[model.DeliveryID]model.Excerpt
}

// Message has one item for each thread. Those with something that is addressed to the person come first.
func (w ChatWriter) Message(m model.Message) model.ChatMessage {
	threads := model.Map(m.Threads(), newsOf)
	slices.SortStableFunc(threads, func(a, b threadNews) int { return cmp.Compare(a.rank(), b.rank()) })
	out := model.ChatMessage{ID: m.ID, At: m.Deliveries[len(m.Deliveries)-1].CreatedAt, More: max(0, len(threads)-maxChatThreads)}
	if first := threads[0]; len(threads) == 1 && !first.IsReminder {
		item, repo := w.item(first)
		out.Title, out.URL, out.Event, item.URL = cmp.Or(repo, "Belfry"), item.URL, first.Event.Kind, ""
		out.Items = []model.ChatItem{item}
		return out
	}
	title, path := summaryOf(m, len(threads))
	out.Title, out.URL = title, w.BaseURL+path
	for _, thread := range threads[:len(threads)-out.More] {
		item, repo := w.item(thread)
		if repo != "" {
			item.Note = repo + " · " + item.Note
		}
		out.Items = append(out.Items, item)
	}
	return out
}

// Quotable is a message with only the deliveries that its chat message words, one for each thread.
func Quotable(m model.Message) model.Message {
	m.Deliveries = model.Map(m.Threads(), mostImportant)
	return m
}

// threadNews is the most important of a thread's deliveries, with the strongest reason of them all.
type threadNews struct {
	model.Delivery
	strongest model.Recipient
	others    int
}

func newsOf(deliveries []model.Delivery) threadNews {
	return threadNews{mostImportant(deliveries), StrongestReason(deliveries), len(deliveries) - 1}
}

// StrongestReason is why the reader got the delivery that has the strongest reason of them all.
func StrongestReason(deliveries []model.Delivery) model.Recipient {
	return slices.MinFunc(deliveries, func(a, b model.Delivery) int { return cmp.Compare(a.Reason, b.Reason) }).Recipient
}

func (n threadNews) rank() model.Reason { return n.strongest.Reason.Rank(n.IsAddressed) }

// item words one thread's news. It also gives the name of the repository, if that may be shown.
func (w ChatWriter) item(n threadNews) (item model.ChatItem, repo string) {
	thread := n.Event.Thread
	if w.mayShow(n.Event) {
		item, repo = model.ChatItem{Text: Sentence(n.Notification), URL: thread.Link(), Quote: Quotation(n.Delivery, w.Excerpts[n.ID])}, thread.Repo.FullName
	} else {
		item = model.ChatItem{Text: DiscreetSentence(n.Notification), URL: OpaquePath(thread)}
	}
	if strings.HasPrefix(item.URL, "/") {
		item.URL = w.BaseURL + item.URL
	}
	if n.others > 0 {
		item.Text += fmt.Sprintf(" (and %d more)", n.others)
	}
	because := Because(n.strongest, thread.Kind)
	if n.strongest.FollowedBy != "" && !w.ShowsPrivate { // A rule's filter may name private repositories.
		because = "one of your rules follows this thread"
	}
	item.Note = asSentence(because)
	return item, repo
}

// mayShow never holds for a security alert, since a destination can be a room.
func (w ChatWriter) mayShow(event model.Event) bool {
	return event.Thread.Kind != model.Alert && (w.ShowsPrivate || IsPublic(event.Thread) && !event.IsInternal)
}

// Quotation is an excerpt as it stands under a delivery's sentence. It names its author only if the sentence names someone else.
func Quotation(d model.Delivery, excerpt model.Excerpt) string {
	if excerpt.Author == "" || excerpt.Author == d.Event.Actor.Login {
		return excerpt.Text
	}
	return excerpt.Author + ": " + excerpt.Text
}

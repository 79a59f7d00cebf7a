package mail

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

// Past these a digest counts instead of listing, so that a month away cannot
// make a mail that servers refuse. What is addressed to the reader is listed first.
const (
	maxThreads = 300
	maxLines   = 15
)

type digest struct {
	Subject  string
	Headline string
	Threads  []digestThread
	More     string
	Button   link
	Because  string
	Footer   []link
}

type digestThread struct {
	Repo        string
	Title       link
	Lines       []digestLine
	More        string
	Failure     failure
	Kind        model.ThreadKind
	Reason      model.Reason
	IsAddressed bool
	Unsubscribe string // empty when the footer has it
}

type digestLine struct {
	When        string
	Lead        string
	Sentence    string
	Quote       string
	IsAddressed bool
}

func (s Site) digest(m model.Message, now model.Time) digest {
	d := digest{Footer: []link{s.settings()}, Button: link{"Open your inbox", s.BaseURL + "/notifications"}}
	for _, deliveries := range m.Threads() {
		d.Threads = append(d.Threads, s.digestThread(deliveries, m.To.Zone(), now))
	}
	slices.SortStableFunc(d.Threads, func(a, b digestThread) int { return cmp.Compare(a.rank(), b.rank()) })

	first, threads := m.Deliveries[0], len(d.Threads)
	switch {
	case first.IsReminder:
		d.Headline = count(threads, "pull request waits", "pull requests wait") + " for your review"
		d.Subject, d.Because = "Reminder: "+d.Headline, "You get this because you asked for reminders."
		d.Button = link{"Open your reviews", s.BaseURL + "/reviews"}
	case threads == 1:
		thread := &d.Threads[0]
		d.Headline = count(len(m.Deliveries), "update", "updates") + reviewRequestSuffix(m)
		if checks := failedChecks(m.Deliveries); len(checks) == len(m.Deliveries) {
			d.Headline = countChecks(checks) + " failed"
		}
		d.Subject, d.Because = threadSubject(first.Event.Thread), because(rules.StrongestReason(m.Deliveries), first.Event.Thread.Kind)
		d.Button = link{buttonWords[first.Event.Thread.Kind], thread.Title.URL}
		d.Footer = []link{{"Unsubscribe from this thread", thread.Unsubscribe}, s.settings()}
		thread.Unsubscribe = ""
	default:
		d.Headline = fmt.Sprintf("%d updates in %d threads", len(m.Deliveries), threads)
		d.Subject, d.Because = d.Headline+reviewRequestSuffix(m), "These waited for you, as your settings ask."
	}
	if threads > maxThreads {
		d.Threads, d.More = d.Threads[:maxThreads], "And "+count(threads-maxThreads, "more thread", "more threads")+", in Belfry."
	}
	return d
}

// reviewRequestSuffix ends a subject or a headline with the number of review requests, which a reviewer most needs to see.
func reviewRequestSuffix(m model.Message) string {
	n := 0
	for _, d := range m.Deliveries {
		if d.Event.Kind == model.ReviewRequested {
			n++
		}
	}
	if n == 0 {
		return ""
	}
	return ", with " + count(n, "review request", "review requests")
}

func (s Site) digestThread(deliveries []model.Delivery, zone *time.Location, now model.Time) digestThread {
	thread := deliveries[0].Event.Thread
	t := digestThread{
		Repo:        thread.Repo.FullName + " " + thread.Ref,
		Title:       link{cmp.Or(thread.Title, thread.Ref), s.absolute(thread.Link())},
		Unsubscribe: s.Unsubscribe(thread.ID),
		Kind:        thread.Kind,
		Failure:     s.failure(deliveries),
	}
	deliveries = withChecksFolded(deliveries)
	var reasons model.Reasons
	for i, d := range deliveries {
		reasons |= model.Reasons(d.Reason)
		t.IsAddressed = t.IsAddressed || d.IsAddressed
		if d.IsAddressed || i >= len(deliveries)-maxLines {
			t.Lines = append(t.Lines, digestLine{
				When: stamp(d.Event.HappenedAt, now, zone), Lead: rules.Lead(d.Notification),
				Sentence: rules.Sentence(d.Notification), Quote: s.quote(d), IsAddressed: d.IsAddressed,
			})
		}
	}
	if left := len(deliveries) - len(t.Lines); left > 0 {
		t.More = "and " + count(left, "earlier update", "earlier updates")
	}
	t.Reason = reasons.Strongest()
	return t
}

func (t digestThread) rank() model.Reason { return t.Reason.Rank(t.IsAddressed) }

func stamp(t, now model.Time, zone *time.Location) string {
	if now.Sub(t) > 6*24*time.Hour {
		return t.In(zone).Format("2 Jan")
	}
	return t.In(zone).Format("Mon 15:04")
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

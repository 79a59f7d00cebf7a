package jobs

import (
	"context"
	"regexp"
	"strings"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
	"belfry/views/mail"
)

// Mail is the queue that sends notifications and letters. Without a mailer it
// still runs, to log that mail is not configured.
func Mail(notifier *notify.Notifier, mailer *send.Mailer, baseURL string, now func() model.Time) Queue {
	p := mailSender{notifier, mailer, baseURL, now}
	people := deliveries(notifier, model.Email, send.MailConnections, p.deliver)
	return Queue{
		Name:    people.Name,
		Workers: people.Workers,
		Due: func(ctx context.Context, q *db.Queries, now model.Time) ([]int64, model.Time, error) {
			lanes, next, err := people.Due(ctx, q, now)
			if err != nil {
				return nil, 0, err
			}
			letters, err := notifier.LettersDue(ctx, q)
			if letters != 0 && letters <= now {
				return append(lanes, notify.SystemMailLane), next, err
			}
			return lanes, next.Earlier(letters), err
		},
		NextDue: func(ctx context.Context, q *db.Queries, lane int64) (model.Time, error) {
			if lane == notify.SystemMailLane {
				return notifier.LettersDue(ctx, q)
			}
			return people.NextDue(ctx, q, lane)
		},
		Drain: func(ctx context.Context, lane Lane) error {
			if lane.ID == notify.SystemMailLane {
				return notifier.SendLetter(ctx, func(id string, letter model.SystemMail) error {
					return mailer.Send(ctx, p.envelope(id, letter.To, mail.Site{BaseURL: baseURL}.SystemMail(ctx, letter)))
				})
			}
			return people.Drain(ctx, lane)
		},
	}
}

type mailSender struct {
	notifier *notify.Notifier
	mailer   *send.Mailer
	baseURL  string
	now      func() model.Time
}

func (p mailSender) envelope(id, to string, content mail.Content) send.Mail {
	return send.Mail{
		ID: id + "@" + p.mailer.Domain(), To: to, Date: p.now().UTC(),
		Subject: content.Subject, Text: content.Text, HTML: content.HTML,
	}
}

var notInListID = regexp.MustCompile(`[^a-z0-9_-]+`)

func (p mailSender) deliver(ctx context.Context, m model.Message) error {
	site := mail.Site{BaseURL: p.baseURL, Unsubscribe: func(thread model.ThreadID) string { return p.notifier.UnsubscribeURL(m.To.ID, thread) }}
	out := p.envelope(m.ID, m.To.Email, site.Message(ctx, m, p.now()))

	var reasons model.Reasons
	for _, d := range m.Deliveries {
		reasons |= model.Reasons(d.Reason)
	}
	out.Reason, out.ListID = reasons.Strongest().String(), "digest."+p.mailer.Domain()
	if first := m.Deliveries[0]; len(m.Threads()) == 1 && !first.IsReminder {
		thread := first.Event.Thread
		owner, name, _ := strings.Cut(strings.ToLower(thread.Repo.Slug), "/")
		out.ListID = notInListID.ReplaceAllString(name, "-") + "." + notInListID.ReplaceAllString(owner, "-") + "." + p.mailer.Domain()
		out.InReplyTo = "thread-" + thread.ID.String() + "@" + p.mailer.Domain()
		out.UnsubscribeURL = site.Unsubscribe(thread.ID)
	}
	return p.mailer.Send(ctx, out)
}

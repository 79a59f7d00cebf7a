package jobs

import (
	"context"
	"regexp"
	"strings"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/views/mail"
)

// MailSender words messages as mails and sends them.
type MailSender struct {
	Notifier *notify.Notifier
	Mailer   *send.Mailer // nil if mail is not configured, and then nothing is given to Send
	BaseURL  string
	Now      func() model.Time
}

func (s MailSender) sendSystemMail(ctx context.Context, id string, m model.SystemMail) error {
	return s.Mailer.Send(ctx, s.envelope(id, m.To, mail.Site{BaseURL: s.BaseURL}.SystemMail(ctx, m)))
}

func (s MailSender) envelope(id, to string, content mail.Content) send.Mail {
	return send.Mail{
		ID: id + "@" + s.Mailer.Domain(), To: to, Date: s.Now().UTC(),
		Subject: content.Subject, Text: content.Text, HTML: content.HTML,
	}
}

var notInListID = regexp.MustCompile(`[^a-z0-9_-]+`)

// Send sends one message, with the headers that let a mail client group and filter it.
func (s MailSender) Send(ctx context.Context, m model.Message) error {
	excerpts, err := s.Notifier.MailExcerpts(ctx, m)
	if err != nil {
		return err
	}
	site := mail.Site{BaseURL: s.BaseURL, Excerpts: excerpts, Unsubscribe: func(thread model.ThreadID) string { return s.Notifier.UnsubscribeURL(m.To.ID, thread) }}
	out := s.envelope(m.ID, m.To.Email, site.Message(ctx, m, s.Now()))

	var reasons model.Reasons
	for _, d := range m.Deliveries {
		reasons |= model.Reasons(d.Reason)
	}
	out.Reason, out.ListID = reasons.Strongest().String(), "digest."+s.Mailer.Domain()
	if first := m.Deliveries[0]; len(m.Threads()) == 1 && !first.IsReminder {
		thread := first.Event.Thread
		owner, name, _ := strings.Cut(strings.ToLower(thread.Repo.Slug), "/")
		out.ListID = notInListID.ReplaceAllString(name, "-") + "." + notInListID.ReplaceAllString(owner, "-") + "." + s.Mailer.Domain()
		out.InReplyTo = "thread-" + thread.ID.String() + "@" + s.Mailer.Domain()
		out.UnsubscribeURL = site.Unsubscribe(thread.ID)
	}
	return s.Mailer.Send(ctx, out)
}

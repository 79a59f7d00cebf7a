// Package mail words Belfry's mails, as text and as HTML. There are two
// templates: a notification tells of one thing, and a digest of several.
package mail

import (
	"context"
	"log/slog"
	"strings"

	"github.com/a-h/templ"

	"belfry/app/model"
	"belfry/app/rules"
)

// Content is a mail's words.
type Content struct {
	Subject string
	Text    string
	HTML    string // empty if it could not be rendered
}

// Site makes the links and the quotations of a mail.
type Site struct {
	BaseURL string
	// Unsubscribe is the address at which the reader leaves a thread.
	Unsubscribe func(model.ThreadID) string
	// Excerpts are quoted under their deliveries.
	Excerpts map[model.DeliveryID]model.Excerpt
}

// Message words a message for its reader at now.
func (s Site) Message(ctx context.Context, m model.Message, now model.Time) Content {
	if first := m.Deliveries[0]; len(m.Deliveries) == 1 && !first.IsReminder {
		n := s.notification(first)
		return Content{threadSubject(first.Event.Thread), n.text(), html(ctx, notificationHTML(n))}
	}
	d := s.digest(m, now)
	return Content{d.Subject, d.text(), html(ctx, digestHTML(d))}
}

// SystemMail words a mail that is not about a thread.
func (s Site) SystemMail(ctx context.Context, m model.SystemMail) Content {
	n := notification{
		Headline:   m.Subject,
		Paragraphs: strings.Split(m.Body, "\n\n"),
		Button:     link{m.Action, s.absolute(m.Link)},
		Because:    "Sent by Belfry at " + s.BaseURL,
	}
	return Content{m.Subject, n.text(), html(ctx, notificationHTML(n))}
}

type link struct{ Label, URL string }

func (s Site) absolute(address string) string {
	if strings.HasPrefix(address, "/") {
		return s.BaseURL + address
	}
	return address
}

func (s Site) quote(d model.Delivery) string { return rules.Quotation(d, s.Excerpts[d.ID]) }

func (s Site) settings() link {
	return link{"Notification settings", s.BaseURL + "/settings/notifications"}
}

// threadSubject is the same for every mail about a thread, so that clients group them.
func threadSubject(t model.Thread) string {
	if t.Kind == model.Build { // Its title is that of a change, and says nothing of a failure.
		return "[" + t.Repo.FullName + "] Failure of " + t.Ref + " (" + model.ShortSHA(t.HeadSHA) + ")"
	}
	if t.Title == "" {
		return "[" + t.Repo.FullName + "] " + t.Ref
	}
	return "[" + t.Repo.FullName + "] " + t.Title + " (" + t.Ref + ")"
}

func because(to model.Recipient, on model.ThreadKind) string {
	return "You get this because " + rules.Because(to, on) + "."
}

func html(ctx context.Context, page templ.Component) string {
	var out strings.Builder
	if err := page.Render(ctx, &out); err != nil {
		slog.ErrorContext(ctx, "a mail goes without its HTML part", "error", err)
		return ""
	}
	return out.String()
}

package web

import (
	"net/http"

	"belfry/app/hub/local"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

// reply takes the pane's reply box. The pane's script asks only for the outcome, since the reader may have moved on.
func (p panePages) reply(r *request) error {
	line, err := p.inboxes.OpenLine(r.Ctx, r.User(), model.ThreadID(r.ID("id")), r.eventIn("from"))
	if err != nil {
		return err
	}
	words, refusal := p.sendReply(r, line.Thread)
	isPart := r.QueryParam(views.PanePart) == views.PartOutcome
	switch {
	case refusal != nil && !isForgeRefusal(refusal):
		return refusal
	case refusal != nil && isPart:
		return r.renderPart(formStatus(refusal), views.ReplyRefused(line.Thread, refusal))
	case isPart:
		return r.renderPart(http.StatusOK, views.ReplySent(line.Thread, words))
	case refusal == nil:
		r.flash(words)
		return r.redirect(views.PanePath(line.Thread.ID) + "?" + r.QueryString())
	}
	page, err := p.panePage(r, line, false)
	if err != nil {
		return err
	}
	page.RefusedForm, _ = r.refusal(refusal)
	return r.renderPaneAlone(page)
}

// sendReply comments or reviews, here or on the thread's forge, and says what it did.
func (p panePages) sendReply(r *request, thread model.Thread) (words string, err error) {
	event, reply := r.FormValue("event"), model.Reply{Body: r.FormValue("body"), HeadSHA: r.FormValue(views.SeenHead), SeenUntil: model.Time(numberOrZero(r.FormValue(views.SeenUntil)))}
	var reviewed string // The same comment is a repeat on any head, and the same review only on one.
	if event != "" {
		if reply.Verdict, err = input.ParseVerdict("event", event); err != nil {
			return "", err
		}
		reviewed = reply.HeadSHA
	}
	// The pane's script keeps one value with a draft, which as a key also outlasts a restart. Without scripts,
	// Back gives the same text a new value, so a reply to a forge gets no key and is known again by its text.
	actor := r.Actor
	if once := r.FormValue(views.OnceField); once != "" && (thread.Repo.Local() || r.QueryParams().Has(views.PanePart)) {
		actor.IdempotencyKey = "pane " + string(model.DigestOf(once, thread.ID.String(), string(reply.Verdict), reviewed, reply.Body))
		actor.Fingerprint = []byte(actor.IdempotencyKey)
	}
	var sent model.SentReply
	switch {
	case !thread.Repo.Local():
		sent, err = p.conversations.Reply(r.Ctx, actor, thread.ID, reply)
	case event != "":
		_, err = p.local.Review(r.Ctx, actor, refOf(thread), event, reply.Body, local.Seen{HeadSHA: &reply.HeadSHA})
	default:
		_, err = p.local.Comment(r.Ctx, actor, refOf(thread), reply.Body)
	}
	return views.ReplyWords(thread, reply.Verdict, sent.IsRepeat), err
}

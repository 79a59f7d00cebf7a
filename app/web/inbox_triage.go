package web

import (
	"cmp"
	"strconv"
	"strings"

	"belfry/app/hub/inbox"
	"belfry/app/model"
	"belfry/views"
)

// triage acts on one line (?thread=), on the view (?all=), or else on the lines that are ticked.
func (p inboxPages) triage(r *request, action model.TriageAction) error {
	view, _, err := r.inboxView()
	if err != nil {
		return err
	}
	in := inbox.TriageRequest{
		Action: action, Filter: view.Filter, All: r.QueryParam("all") != "", Until: cmp.Or(r.FormValue("until"), r.FormValue("time")), SparesOnlyUnread: true,
	}
	in.Filter.Finished = view.Filter.Finished || r.QueryParam("all") == "finished"
	if in.All || action.HidesNews() {
		in.Filter.Through = view.List.Through
	}
	if !in.All {
		if in.Threads, err = pickedThreads(r); err != nil {
			return err
		}
	}
	if hasGrown, err := p.hasSearchGrown(r, view); err != nil {
		return err
	} else if hasGrown {
		r.flash("Nothing changed, because this search now finds more threads than it showed. Have a look, then try again.")
		return r.redirect(view.URL())
	}
	triage, err := p.inboxes.Triage(r.Ctx, r.User(), in)
	switch {
	case isInvalid(err) && (in.All || len(in.Threads) > 0):
		r.flash("Choose a time in the future to snooze until.")
	case isInvalid(err):
		r.flash("Select a thread first.")
	case err != nil:
		return err
	case triage.Lines == 0 || triage.Spared > 0:
		r.flash(views.TriageShortfall(triage))
	}
	return r.redirect(view.URLAfter(triage, in.Threads))
}

// hasSearchGrown tells whether a search finds more lines than its page said. A label or paths can come without any news.
func (p inboxPages) hasSearchGrown(r *request, view views.InboxView) (bool, error) {
	if !r.QueryParams().Has("found") {
		return false, nil
	}
	shown, _ := strconv.Atoi(r.QueryParam("found")) // anything else counts as none
	view.Filter.Through = view.List.Through
	found, err := p.inboxes.CountInbox(r.Ctx, r.User(), view.Filter)
	return found > shown, err
}

func pickedThreads(r *request) ([]model.ThreadID, error) {
	texts := r.QueryParams()["thread"]
	if len(texts) == 0 {
		for name, values := range r.Request().PostForm {
			if strings.HasPrefix(name, "thread_ids") {
				texts = append(texts, values...)
			}
		}
	}
	threads := make([]model.ThreadID, len(texts))
	for i, text := range texts {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, model.Invalid("thread_ids", "%.40q is not a thread's id", text)
		}
		threads[i] = model.ThreadID(id)
	}
	return threads, nil
}

func (p inboxPages) undo(r *request) error {
	view, _, err := r.inboxView()
	if err != nil {
		return err
	}
	switch undone, err := p.inboxes.Undo(r.Ctx, r.User(), numberOrZero(r.QueryParam("id"))); {
	case model.KindOf(err) == model.KindNotFound:
		r.flash("Nothing was undone, because that is no longer your latest action.")
	case err != nil:
		return err
	default:
		r.flash(views.UndoSentence(undone.Triage, undone.Restored))
	}
	return r.redirect(view.URL())
}

package web

import (
	"strconv"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/views"
)

func (p threadPages) deleteComment(r *request, ref access.ThreadRef) (model.Thread, error) {
	entry, err := p.entryToRemove(r, ref)
	thread, id := entry.Event.Thread, entry.Event.Details.CommentID
	if err != nil {
		return thread, err
	}
	if id == 0 {
		r.flash("That comment was already gone.")
		return thread, nil
	}
	if err := r.confirm(views.DeleteCommentQuestion(entry), views.EntryField); err != nil {
		return thread, err
	}
	if err := p.local.DeleteComment(r.Ctx, r.Actor, thread.Repo.Slug, id); err != nil {
		return thread, err
	}
	r.flash("The comment is deleted.")
	return thread, nil
}

func (p threadPages) dismissReview(r *request, ref access.ThreadRef) (model.Thread, error) {
	entry, err := p.entryToRemove(r, ref)
	if err != nil {
		return model.Thread{}, err
	}
	if !entry.IsStanding {
		r.flash("That review had already been dismissed, or replaced by a later one.")
		return entry.Event.Thread, nil
	}
	if err := r.confirm(views.DismissReviewQuestion(entry), views.EntryField); err != nil {
		return model.Thread{}, err
	}
	pull, err := p.local.DismissReview(r.Ctx, r.Actor, ref, entry.Event.Details.ReviewID)
	if err == nil {
		r.flash("The review is dismissed.")
	}
	return pull, err
}

// entryToRemove reads the entry that the form names, and refuses one that the person may not remove, before any question is asked.
func (p threadPages) entryToRemove(r *request, ref access.ThreadRef) (model.TimelineEntry, error) {
	id, err := strconv.ParseInt(r.FormValue(views.EntryField), 10, 64)
	if err != nil {
		return model.TimelineEntry{}, model.Invalid(views.EntryField, "the form does not say which comment or review it is about")
	}
	entry, err := p.catalog.TimelineEntry(r.Ctx, r.User(), ref, model.EventID(id))
	if err == nil && entry.Event.ID != 0 && !entry.MayRemove {
		return entry, model.NotFound("comment or review")
	}
	return entry, err
}

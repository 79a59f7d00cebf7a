package github

import (
	"cmp"

	"belfry/app/forge"
)

func (h hook) commentChange() forge.Change {
	change := h.Comment.Change(h.Action, h.thread(), h.Changes.Body)
	change.Repo, change.Actor = h.Repository.repo(), cmp.Or(h.Sender.person(), h.Comment.User.person())
	change.Note.Writing = forge.Writing{Author: h.Comment.User.person(), At: h.Comment.CreatedAt.Time}
	return change
}

// Every line comment belongs to a review, which comes as an event of its own.
func (h hook) lineChange() forge.Change {
	change := h.commentChange()
	if change.Action == forge.Commented || change.Action == forge.CommentEdited {
		change.Action, change.Note.ReviewID = forge.LineCommented, h.Comment.ReviewID
	}
	return change
}

// The payload does not have the commit's message. That is worth a catch-up only if someone is
// mentioned, since there are bots that comment on every commit.
func (h hook) commitCommentChange() forge.Change {
	change := h.commentChange()
	change.Thread, change.NeedsCatchUp = commitThread(h.Comment), len(change.Note.Mentions) > 0
	return change
}

func (h hook) reviewChange() forge.Change {
	change := h.change(forge.Seen, h.thread())
	change.Note = h.Review.Note()
	if h.Action == "dismissed" {
		change.Action, change.People, change.ReviewedAt = forge.ReviewDismissed, []forge.Person{h.Review.User.person()}, h.Review.SubmittedAt.Time
		change.At, change.Note = max(change.Thread.UpdatedAt, change.ReviewedAt), forge.Note{}
		return change
	}
	change.Actor = cmp.Or(change.Actor, h.Review.User.person())
	switch verdict := verdictOf(h.Review.State); {
	case h.Action == "submitted" && verdict != "":
		change.Action, change.Verdict, change.At = forge.Reviewed, verdict, h.Review.SubmittedAt.Time
	case h.Action == "edited":
		change.Action, change.PriorMentions = forge.CommentEdited, h.Changes.Body.PriorMentions(change.Note.Mentions)
		change.Note.Writing = forge.Writing{Author: h.Review.User.person(), At: h.Review.SubmittedAt.Time, IsReview: true}
	}
	return change
}

package views

import (
	"cmp"

	"belfry/app/model"
	"belfry/app/rules"
)

// EntryField is the field in which a form names an entry of the timeline, by its event.
const EntryField = "entry"

func whose(entry model.TimelineEntry) string {
	return cmp.Or(entry.Event.Actor.Login, "someone") + "’s"
}

// DeleteCommentQuestion is asked before a local comment is deleted.
func DeleteCommentQuestion(entry model.TimelineEntry) Question {
	return Question{
		Title: "Delete " + whose(entry) + " comment?",
		Effects: []string{
			"“" + rules.Shorten(entry.Body, 200) + "”",
			"It leaves every inbox, and mail about it that has not been sent yet never is. This cannot be undone.",
		},
		Yes: "Delete the comment", Back: entry.Event.Thread.Path(),
	}
}

// DismissReviewQuestion is asked before a verdict on a local pull request is dismissed.
func DismissReviewQuestion(entry model.TimelineEntry) Question {
	verdict := "request for changes"
	if entry.Event.Details.Verdict == model.Approved {
		verdict = "approval"
	}
	return Question{
		Title:   "Dismiss " + whose(entry) + " " + verdict + "?",
		Effects: []string{"It no longer counts on " + entry.Event.Thread.Ref + ", and only a new review can bring it back. Its text stays. The reviewer and the author hear of it, unless they dismiss it themselves."},
		Yes:     "Dismiss the review", Back: entry.Event.Thread.Path(),
	}
}

package views

import "belfry/app/model"

// markOfLine says how a line's thread stands now, where its sentence does not.
func markOfLine(c Chrome, line model.InboxLine) mark {
	thread := line.Event.Thread
	isFailedCheck := line.Event.Kind == model.CheckFailed && !isFinished(thread)
	switch {
	case line.Taker != "":
		return mark{"tools", Muted, c.onIt(line.Taker)}
	case thread.Kind == model.Build && passesAgain(thread) && line.IsFailing:
		return mark{words: "Fixed, but has failed again since"}
	case thread.Kind == model.Build && passesAgain(thread) && line.Event.Kind == model.BranchFixed:
		return mark{}
	case thread.Kind == model.Build && passesAgain(thread):
		return mark{"check", Good, "Passes again"}
	case isFailedCheck && line.Event.Details.SHA != thread.HeadSHA:
		return mark{"repo-push", Muted, "New commits since"}
	case isFailedCheck && !line.IsFailing:
		// They may be running again, so this does not say that they passed.
		return mark{"sync", Muted, "No longer failing"}
	case isFinished(thread) || thread.IsDraft:
		return mark{words: lookOf(thread).state}
	default:
		return mark{}
	}
}

// invitesReview tells whether the reader may be choosing what to review next, which a pull request's size helps with.
func invitesReview(line model.InboxLine) bool {
	kind := line.Event.Kind
	return line.Reason == model.ReasonReviewRequested || kind == model.PullOpened || kind == model.PullUpdated
}

// forgeLink marks a thread read and leads to its forge or, if it has none, to its page in Belfry.
func forgeLink(thread model.Thread) string { return "/notifications/open/" + thread.ID.String() }

func forgeLinkLabel(thread model.Thread) string {
	if thread.ForgeURL == "" {
		return "Open in the repository"
	}
	return "Open on " + forgeHost(thread.ForgeURL)
}

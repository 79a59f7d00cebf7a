package conversation

import (
	"context"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// history is a thread as its forge has it now.
type history struct {
	repo    forge.Repo
	thread  forge.Thread
	changes []forge.Change
}

// readHistory finds the repository by its id, since another may have taken the name that Belfry has stored.
func (v *visit) readHistory(ctx context.Context) (h history, err error) {
	from, stored := v.correspondent(), v.thread
	if h.repo, err = from.Repo(ctx, stored.Repo.ForgeID); err != nil {
		return h, v.explain(err)
	}
	h.thread = forge.Thread{Kind: stored.Kind, Number: stored.Number, URL: stored.ForgeURL, HeadSHA: stored.HeadSHA}
	if h.changes, err = from.History(ctx, forge.Notification{Repo: h.repo, Thread: h.thread}, 0); err != nil {
		return h, v.explain(err)
	}
	here := forge.Origin{RepoID: h.repo.ID, Number: stored.Number} // GitLab also lists the move that brought an issue here.
	if slices.ContainsFunc(h.changes, func(c forge.Change) bool { return c.Action == forge.Moved && c.From == here }) {
		return h, model.Refuse(model.KindInvalid, "%s has moved to another repository", stored.Ref)
	}
	if len(h.changes) > 0 {
		h.thread = h.changes[len(h.changes)-1].Thread
	}
	return h, nil
}

// isDecisive tells whether a verdict replaces its reviewer's earlier one.
func isDecisive(verdict model.Verdict) bool {
	return verdict == model.Approved || verdict == model.ChangesRequested
}

// hasOvertaken tells whether someone has given a verdict, and since then the opposite one, or has had it dismissed.
func (h history) hasOvertaken(verdict model.Verdict, me forge.Person) bool {
	isMe := func(p forge.Person) bool { return p.ID == me.ID || strings.EqualFold(p.Login, me.Login) }
	var standing forge.Change
	wasGiven := false
	for _, c := range h.changes {
		switch {
		case c.Action == forge.Reviewed && isDecisive(c.Verdict) && isMe(c.Actor):
			standing, wasGiven = c, wasGiven || c.Verdict == verdict
		case c.Action == forge.ReviewDismissed && slices.ContainsFunc(c.People, isMe) && (c.ReviewedAt == 0 || c.ReviewedAt >= standing.When()):
			standing = forge.Change{}
		}
	}
	return wasGiven && standing.Verdict != verdict
}

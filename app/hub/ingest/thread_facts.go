package ingest

import (
	"cmp"
	"fmt"

	"belfry/app/forge"
	"belfry/app/input"
	"belfry/app/model"
)

// updatedThread is the stored thread with the change's description applied to it. Where the
// forge left something out, such as the head, the author or the labels, the stored one stays.
func (a *changeApplier) updatedThread() (model.Thread, error) {
	t, described := a.before, a.change.Thread
	author, err := a.resolver.Person(described.Author)
	if err != nil {
		return t, err
	}
	t.Kind, t.Number, t.Ref, t.Title = described.Kind, described.Number, cmp.Or(CleanText(described.Ref), t.Ref), CleanText(described.Title)
	t.State, t.IsDraft, t.AuthorID = described.State, a.isDraft(), cmp.Or(author.ID, t.AuthorID)
	// A description from the same second may be from before the thread was made confidential,
	// so only one with a later date can make it visible again.
	staysConfidential := t.IsConfidential && described.UpdatedAt <= t.UpdatedAt
	t.IsConfidential = described.IsConfidential || staysConfidential
	t.ForgeURL = cmp.Or(input.SafeLink(described.URL), t.ForgeURL)
	if t.UpdatedAt == forge.Undated {
		t.CreatedAt = 0
	}
	t.CreatedAt = cmp.Or(t.CreatedAt, described.CreatedAt, a.At)
	t.UpdatedAt = cmp.Or(described.UpdatedAt, t.UpdatedAt, a.At)
	if described.Labels != nil {
		t.Labels = CleanLabels(described.Labels)
	}
	switch t.Kind {
	case model.Pull:
		return a.withPullFacts(t)
	case model.Commit:
		return a.withCommitFacts(t)
	default:
		return t, nil
	}
}

// isDraft is what the description says, unless that may be from just before the draft was marked
// ready. Within one second, only a change that could say so makes a pull request a draft again.
func (a *changeApplier) isDraft() bool {
	described := a.change.Thread
	mayMakeDraft := a.change.Action == forge.Seen || a.change.Action == forge.Edited || a.change.HasSequel
	return described.IsDraft && (a.before.ID == 0 || a.before.IsDraft || described.UpdatedAt != a.before.UpdatedAt || mayMakeDraft)
}

func (a *changeApplier) withPullFacts(t model.Thread) (model.Thread, error) {
	described := a.change.Thread
	t.BaseBranch, t.HeadBranch = cmp.Or(CleanText(described.BaseBranch), t.BaseBranch), cmp.Or(CleanText(described.HeadBranch), t.HeadBranch)
	head, err := a.describedHead()
	if err != nil {
		return t, err
	}
	if head != "" {
		t.HeadSHA, t.Size = head, cmp.Or(described.Size, t.Size)
	}
	return a.withMerge(t)
}

// describedHead is the head that the change describes. It is empty if there is none, or if a
// description from the same second has shown that the pull request has moved on from it.
func (a *changeApplier) describedHead() (string, error) {
	head := CleanText(a.change.Thread.HeadSHA)
	if head == a.before.HeadSHA || a.change.Thread.UpdatedAt > a.before.UpdatedAt || a.change.HasSequel || a.change.Comments != nil ||
		a.change.Action == forge.HeadMoved && CleanText(a.change.Push.Before) == a.before.HeadSHA {
		return head, nil
	}
	isFormer, err := a.tx.IsFormerHead(a.ctx, a.before.ID, head)
	if err != nil || isFormer {
		return "", model.Wrap(err, "check whether %s was the head of thread %d", head, a.before.ID)
	}
	return head, nil
}

// withMerge adds the commit that a merge made, and who merged.
func (a *changeApplier) withMerge(t model.Thread) (model.Thread, error) {
	described := a.change.Thread
	if described.State != model.Merged {
		return t, nil
	}
	if a.change.Action == forge.Closed {
		described.Merger = cmp.Or(described.Merger, a.change.Actor)
	}
	merger, err := a.resolver.Person(described.Merger)
	t.MergeSHA, t.MergerID = cmp.Or(t.MergeSHA, CleanText(described.MergeSHA)), cmp.Or(t.MergerID, merger.ID)
	return t, err
}

// completeMerge takes the facts of a merge even from a stale description. They never change, and the newer one may have lacked them.
func (a *changeApplier) completeMerge() (err error) {
	if a.thread, err = a.withMerge(a.before); err != nil || a.thread == a.before {
		return err
	}
	return a.Save(a.thread)
}

// withCommitFacts adds a commit's title and who pushed it, which a comment on it does not say.
func (a *changeApplier) withCommitFacts(t model.Thread) (model.Thread, error) {
	t.HeadSHA = CleanText(a.change.Thread.HeadSHA)
	pushes, err := a.tx.PushesOfCommit(a.ctx, t.Repo.ID, t.HeadSHA)
	if err != nil {
		return t, fmt.Errorf("list the pushes of %s: %w", t.HeadSHA, err)
	}
	t.Title = cmp.Or(t.Title, a.before.Title)
	for _, push := range pushes {
		t.Title, t.AuthorID = cmp.Or(t.Title, push.Title), cmp.Or(t.AuthorID, push.ActorID)
	}
	return t, nil
}

package local

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
)

// CloseOrReopen closes or reopens a local thread, after a comment if there is one. If either is refused, neither happens.
func (l *Local) CloseOrReopen(ctx context.Context, actor model.Actor, ref access.ThreadRef, state, comment string) (model.Thread, error) {
	note, err := parseNote("", comment)
	if err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asAuthorOrWriter, editable, func(a action, old model.Thread) (model.Thread, error) {
		thread, err := ThreadEdit{State: &state}.applyTo(old)
		if err != nil {
			return thread, err
		}
		if thread.State == model.Merged {
			return thread, model.Invalid("state", "%s is merged and cannot be closed", thread.Ref)
		}
		if input.Keyword(comment) != "" {
			if _, err := a.addNote(old, note); err != nil {
				return thread, err
			}
		}
		if err := a.touch(&thread); err != nil {
			return thread, err
		}
		return thread, a.announceWithFacts(old, thread, Facts{}, nil)
	})
}

// MergePull marks a pull request merged. It moves no branch, and does not subscribe the actor.
func (l *Local) MergePull(ctx context.Context, actor model.Actor, ref access.ThreadRef, seen Seen) (model.Thread, error) {
	return l.MergePullAs(ctx, actor, ref, "", seen)
}

// MergePullAs is MergePull with the commit that the merge made, if that is known. The base branch moves to it.
func (l *Local) MergePullAs(ctx context.Context, actor model.Actor, ref access.ThreadRef, sha string, seen Seen) (model.Thread, error) {
	sha, err := parseHead("merge_commit_sha", sha)
	if err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asWriter, onlyPulls, func(a action, pull model.Thread) (model.Thread, error) {
		if pull.State == model.Merged {
			if sha != "" && sha != pull.MergeSHA {
				return pull, model.Invalid("merge_commit_sha", "%s is merged already, and not as this commit", pull.Ref)
			}
			return pull, nil
		}
		if err := checkMergeable(pull); err != nil {
			return pull, err
		}
		if err := seen.checkHead(pull, "nothing was merged"); err != nil {
			return pull, err
		}
		pull.State, pull.MergeSHA, pull.MergerID = model.Merged, sha, a.Actor.ID
		if err := a.touch(&pull); err != nil {
			return pull, err
		}
		if err := a.AnnounceEnd(pull, model.Merged); err != nil || sha == "" {
			return pull, err
		}
		return pull, a.pushMerge(pull)
	})
}

func checkMergeable(pull model.Thread) error {
	switch {
	case pull.State == model.Closed:
		return model.Invalid("state", "%s is closed; reopen it to merge it", pull.Ref)
	case pull.IsDraft:
		return model.Invalid("draft", "%s is a draft; mark it ready to merge it", pull.Ref)
	default:
		return nil
	}
}

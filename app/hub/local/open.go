package local

import (
	"context"
	"fmt"
	"strconv"

	"belfry/app/hub/activity"
	"belfry/app/input"
	"belfry/app/markdown"
	"belfry/app/model"
)

// NewThread is an issue, a pull request or a discussion to be opened.
type NewThread struct {
	Kind      model.ThreadKind
	Title     string
	Body      string
	Assignees []string // not for a discussion
	HeadSHA   string   // only for a pull request
	IsDraft   bool     // only for a pull request
	Facts     Facts
}

// OpenThread opens an issue, a pull request or a discussion in a local repository.
func (l *Local) OpenThread(ctx context.Context, actor model.Actor, slug string, in NewThread) (model.Thread, error) {
	body, err := input.ParseBody("body", in.Body)
	if err != nil {
		return model.Thread{}, err
	}
	thread, err := in.parse()
	if err != nil {
		return thread, err
	}
	mentions, passages := markdown.Mentions(body), markdown.Excerpts(body)

	return inRepo(ctx, l, actor, slug, model.Read, func(a action, repo model.Repo) (model.Thread, error) {
		if thread.Number, err = a.nextSharedNumber(repo); err != nil {
			return thread, err
		}
		thread.Repo, thread.Ref, thread.AuthorID = repo, refOf(thread.Number), a.Actor.ID
		if thread, err = a.addThread(thread); err != nil {
			return thread, err
		}
		assignees, err := a.readersNamed(thread, "assignees", in.Assignees)
		if err != nil {
			return thread, err
		}
		if err := a.tx.SetDescription(ctx, thread.ID, body); err != nil {
			return thread, fmt.Errorf("store the description of thread %d: %w", thread.ID, err)
		}
		if _, err := a.savePaths(thread, in.Facts); err != nil {
			return thread, err
		}
		if err := a.Open(thread, mentions); err != nil {
			return thread, err
		}
		if thread.IsDraft { // It has no opening yet to tell its followers.
			if err := a.RuleOnChange(model.Thread{}, thread); err != nil {
				return thread, err
			}
		}
		if err := a.keepDescriptionExcerpt(thread, passages); err != nil {
			return thread, err
		}
		if err := a.Assign(thread, assignees); err != nil {
			return thread, err
		}
		return thread, a.AnnounceHead(thread)
	})
}

// keepDescriptionExcerpt takes a thread that has just been touched, whose date never goes back.
func (a action) keepDescriptionExcerpt(thread model.Thread, passages model.Passages) error {
	return a.KeepExcerpt(thread, activity.Text{ID: activity.Description, Author: thread.AuthorID, Passages: passages, At: thread.UpdatedAt, IsEdit: true})
}

func (in NewThread) parse() (thread model.Thread, err error) {
	thread.Kind = in.Kind
	if err := checkKind(in.Kind, editable); err != nil {
		return thread, err
	}
	if len(in.Assignees) > 0 {
		if err := checkKind(in.Kind, assignable); err != nil {
			return thread, err
		}
	}
	if thread.Title, err = input.ParseLine("title", in.Title); err != nil {
		return thread, err
	}
	if in.Kind == model.Pull {
		thread.IsDraft = in.IsDraft
		if thread.HeadSHA, err = parseHead("head_sha", in.HeadSHA); err != nil {
			return thread, err
		}
	}
	return in.Facts.applyTo(thread)
}

// addThread stores a thread as opened just now.
func (a action) addThread(thread model.Thread) (model.Thread, error) {
	thread.State, thread.CreatedAt, thread.UpdatedAt = model.Open, a.At, a.At
	added, err := a.tx.AddThread(a.ctx, thread)
	return added, model.Wrap(err, "create %s %d of %s", thread.Kind, thread.Number, thread.Repo.FullName)
}

// nextSharedNumber is the next in the sequence that issues, pull requests and discussions share, as on
// GitHub. The number of an issue that has moved away still leads to it, so it is not given again.
func (a action) nextSharedNumber(repo model.Repo) (int64, error) {
	next, err := a.nextNumber(repo, model.Issue, model.Pull, model.Discussion)
	if err != nil {
		return 0, err
	}
	moved, err := a.tx.LastMovedNumber(a.ctx, repo.ID)
	return max(next, moved+1), model.Wrap(err, "read the last number that moved away from %s", repo.FullName)
}

// nextNumber is one more than the highest number among these kinds of thread.
func (a action) nextNumber(repo model.Repo, kinds ...model.ThreadKind) (int64, error) {
	var highest int64
	for _, kind := range kinds {
		last, err := a.tx.LastThreadNumber(a.ctx, repo.ID, kind)
		if err != nil {
			return 0, fmt.Errorf("read the last %s number of %s: %w", kind, repo.FullName, err)
		}
		highest = max(highest, last)
	}
	return highest + 1, nil
}

func refOf(number int64) string { return "#" + strconv.FormatInt(number, 10) }

// parseHead reads a commit of a pull request, which may be unknown.
func parseHead(field, text string) (string, error) {
	if text = input.Keyword(text); text == "" {
		return "", nil
	}
	return input.ParseName(field, text)
}

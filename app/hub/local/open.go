package local

import (
	"context"
	"fmt"
	"strconv"

	"belfry/app/input"
	"belfry/app/markdown"
	"belfry/app/model"
)

// NewThread is an issue or a pull request to be opened.
type NewThread struct {
	Kind      model.ThreadKind
	Title     string
	Body      string
	Assignees []string
	HeadSHA   string // only for a pull request
	IsDraft   bool   // only for a pull request
}

// OpenThread opens an issue or a pull request in a local repository.
func (l *Local) OpenThread(ctx context.Context, actor model.Actor, slug string, in NewThread) (model.Thread, error) {
	thread := model.Thread{Kind: in.Kind, State: model.Open, AuthorID: actor.Person().ID}
	body, err := input.ParseBody("body", in.Body)
	if err != nil {
		return thread, err
	}
	if thread.Title, err = input.ParseLine("title", in.Title); err != nil {
		return thread, err
	}
	if in.Kind == model.Pull {
		thread.IsDraft = in.IsDraft
		if thread.HeadSHA, err = parseHead(in.HeadSHA); err != nil {
			return thread, err
		}
	}
	mentions := markdown.Mentions(body)

	return runOnce(ctx, l, actor, func(a action) (model.Thread, error) {
		if thread.Repo, err = localRepoFor(ctx, a.tx, actor.User, slug, model.Read); err != nil {
			return thread, err
		}
		if thread.Number, err = a.nextNumber(thread.Repo, model.Issue, model.Pull); err != nil {
			return thread, err
		}
		thread.Ref, thread.CreatedAt, thread.UpdatedAt = "#"+strconv.FormatInt(thread.Number, 10), a.At, a.At
		if thread, err = a.tx.AddThread(ctx, thread); err != nil {
			return thread, fmt.Errorf("create %s %s: %w", thread.Repo.FullName, thread.Ref, err)
		}
		assignees, err := a.readersNamed(thread, "assignees", in.Assignees)
		if err != nil {
			return thread, err
		}
		if err := a.tx.SetDescription(ctx, thread.ID, body); err != nil {
			return thread, fmt.Errorf("store the description of thread %d: %w", thread.ID, err)
		}
		if err := a.Open(thread, mentions); err != nil {
			return thread, err
		}
		if err := a.Assign(thread, assignees); err != nil {
			return thread, err
		}
		return thread, a.AnnounceHead(thread)
	})
}

// nextNumber is one more than the highest number among these kinds of thread. Issues and pull
// requests share one sequence, as on GitHub, and releases have their own.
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

// parseHead reads a pull request's head, which may be unknown.
func parseHead(text string) (string, error) {
	if text = input.Keyword(text); text == "" {
		return "", nil
	}
	return input.ParseName("head_sha", text)
}

package github

import (
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// pullReader adds to a pull request's history what its timeline does not have.
type pullReader struct {
	*API
	repo    forge.Repo
	pull    pull
	entries timeline
	history *forge.History
}

// pullHistory reads the pull request itself, since no list has its size.
func (a *API) pullHistory(ctx context.Context, repo forge.Repo, number int64, since model.Time) (*forge.History, error) {
	found, err := rest.Get[pull](ctx, a.client, pullPath(repo, number))
	if err != nil {
		return nil, err
	}
	entries, err := a.timeline(ctx, repo, number)
	if err != nil {
		return nil, err
	}
	r := pullReader{API: a, repo: repo, pull: found, entries: entries, history: entries.history(repo, found.thread())}
	if err := r.addLineComments(ctx); err != nil {
		return nil, err
	}
	if found.State != "open" || since == 0 {
		return r.history, nil
	}
	if err := r.addPush(ctx); err != nil {
		return nil, err
	}
	return r.history, r.addQueueDrop(ctx, since)
}

func (r pullReader) addLineComments(ctx context.Context) error {
	submitted := map[int64]model.Time{}
	for _, e := range r.entries {
		if e.SubmittedAt.Time != 0 {
			submitted[e.ID] = e.SubmittedAt.Time
		}
	}
	if len(submitted) == 0 {
		return nil
	}
	lines, err := listAll[entry](ctx, r.client, pullPath(r.repo, r.pull.Number)+"/comments")
	for _, line := range lines {
		// A line comment is written before its review is submitted, and nobody else sees it until then.
		if at, ok := submitted[line.ReviewID]; ok {
			note := line.comment.Note()
			note.ReviewID, note.Place = line.ReviewID, model.LinePlace{Path: line.Path, Line: line.Line}
			r.history.Add(forge.Change{Action: forge.LineCommented, Actor: line.User.person(), At: max(at, line.CreatedAt.Time), Note: note})
		}
	}
	return err
}

// addPush finds who pushed the head. That costs a request, so it is done only if someone asked for
// changes on another commit and will be told of the push. The pushes to a fork are not read.
func (r pullReader) addPush(ctx context.Context) error {
	head := r.pull.Head
	isAwaited := slices.ContainsFunc(r.entries, func(e entry) bool {
		return verdictOf(e.State) == model.ChangesRequested && e.CommitID != head.SHA
	})
	if !isAwaited || head.Repo.ID != r.repo.ID {
		return nil
	}
	push, err := r.pushOf(ctx, r.repo, head.Ref, head.SHA)
	if push.After != "" {
		r.history.Add(forge.Change{Action: forge.HeadMoved, Actor: push.Actor.person(), At: push.At.Time, Push: forge.Push{Before: forge.CommitOrNone(push.Before)}})
	}
	return err
}

// addQueueDrop adds the pull request's removal from a merge queue, unless it has joined again or was merged.
func (r pullReader) addQueueDrop(ctx context.Context, since model.Time) error {
	var last entry
	for _, e := range r.entries {
		switch e.Event {
		case "merged":
			return nil
		case "added_to_merge_queue", "removed_from_merge_queue":
			last = e
		}
	}
	if last.Event != "removed_from_merge_queue" || last.CreatedAt.Time < since {
		return nil
	}
	reason, err := r.lastQueueReason(ctx)
	if err != nil {
		return err
	}
	if drop := leftQueue(forge.Change{Actor: last.Actor.person(), At: last.CreatedAt.Time}, reason); drop.Action == forge.Dequeued {
		r.history.Add(drop)
	}
	return nil
}

const queueReasonQuery = `query QueueReason($owner: String!, $name: String!, $number: Int!) {
	repository(owner: $owner, name: $name) { pullRequest(number: $number) {
		timelineItems(itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT], last: 1) { nodes { ... on RemovedFromMergeQueueEvent { reason } } }
	} }
}`

// lastQueueReason asks GraphQL, since the timeline does not say why. It is empty if that cannot be asked.
func (r pullReader) lastQueueReason(ctx context.Context) (string, error) {
	var data struct {
		Repository struct {
			PullRequest struct {
				TimelineItems connection[struct{ Reason string }]
			}
		}
	}
	err := query(ctx, r.client, queueReasonQuery, variablesFor(r.repo, r.pull.Number), &data)
	if removals := data.Repository.PullRequest.TimelineItems.Nodes; len(removals) > 0 {
		return removals[0].Reason, nil
	}
	return "", unlessUnavailable(err)
}

package conversation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"belfry/app/forge"
	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/hub/ingest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// readableKinds are the threads that each forge's History serves.
var readableKinds = map[model.ForgeKind][]model.ThreadKind{
	model.GitHub: {model.Issue, model.Pull, model.Commit, model.Discussion, model.Release, model.Deployment},
	model.GitLab: {model.Issue, model.Pull, model.Commit},
	model.Gitea:  {model.Issue, model.Pull},
}

// Readable tells whether ReadConversation can read a thread that is on this kind of forge.
func Readable(kind model.ForgeKind, thread model.Thread) bool {
	return !thread.Repo.Local() && slices.Contains(readableKinds[kind], thread.Kind)
}

// ReadConversation reads a thread from its forge with the user's own token. It changes nothing there, and here only the list of files and excerpts that are out of date.
func (s *Conversations) ReadConversation(ctx context.Context, user model.User, id model.ThreadID) (model.Conversation, error) {
	thread, err := access.ThreadFor(ctx, s.db.Queries, user, id)
	if err != nil {
		return model.Conversation{}, err
	}
	if thread.Repo.Local() {
		return model.Conversation{}, notOnAForge(thread)
	}
	v, err := s.beginVisit(ctx, user, thread)
	if err != nil {
		return model.Conversation{}, err
	}
	if !Readable(v.connection.Kind, thread) {
		return model.Conversation{}, model.Refuse(model.KindInvalid, "Belfry cannot read this kind of thread from %s; open it there", v.connection.Name)
	}
	conversation, err := v.read(ctx)
	if ctx.Err() != nil { // The reader has left, which is no failure of the forge.
		return model.Conversation{}, fmt.Errorf("read thread %d on its forge: %w", id, ctx.Err())
	}
	return conversation, err
}

func notOnAForge(thread model.Thread) error {
	return model.Refuse(model.KindInvalid, "%s lives in Belfry, and not on a forge", thread.Repo.FullName)
}

func (v *visit) read(ctx context.Context) (c model.Conversation, err error) {
	ctx, cancel := context.WithTimeout(ctx, v.forgeTimeout)
	defer cancel()
	if v.usage.reads.Acquire(ctx, 1) != nil {
		return c, model.Refuse(model.KindForgeFailed, "%s did not answer: it is still busy with the threads that you opened before", v.connection.Name)
	}
	defer v.usage.reads.Release(1)

	readAt := v.token.ForgeTime(v.db.Now())
	h, err := v.readHistory(ctx)
	if err != nil {
		return c, err
	}
	if err := v.correctExcerpts(ctx, h, readAt); err != nil {
		return c, err
	}
	c = model.Conversation{
		Thread: asDescribed(v.thread, h.thread), Author: ingest.CleanText(h.thread.Author.Login), Description: h.thread.Body, Notes: notesIn(h.changes),
	}
	if v.thread.Kind != model.Pull {
		return c, nil
	}
	var both sync.WaitGroup
	both.Go(func() { c.Files, c.FilesError, err = v.readFiles(ctx, h, c.Thread) })
	both.Go(func() { c.Checks, c.ChecksError = v.readChecks(ctx, h) })
	both.Wait()
	if h.thread.Size == (model.Size{}) && c.FilesError == "" && !c.Files.HasMore { // GitLab's description has no size.
		c.Thread.Size = c.Files.Size()
	}
	return c, err
}

// correctExcerpts does for the excerpts that the token has brought what a poll would. None may come, since a forge notifies nobody of an edit or a deletion.
func (v *visit) correctExcerpts(ctx context.Context, h history, readAt model.Time) error {
	hasAny, err := v.db.HasOwnExcerpts(ctx, v.thread.ID, v.user.ID)
	if err != nil || !hasAny || len(h.changes) == 0 {
		return model.Wrap(err, "look for the excerpts of user %d in thread %d", v.user.ID, v.thread.ID)
	}
	listing := forge.CutExcerpts(v.connection, h.changes[len(h.changes)-1:])[0]
	listing.ListedAt = readAt.Add(-activity.SameEventSlack)
	return v.db.Write(ctx, func(tx *db.Tx) error {
		// What was deleted with the token or the access while the forge was answering must not come back.
		hasAny, err := tx.HasOwnExcerpts(ctx, v.thread.ID, v.user.ID)
		if err == nil && hasAny {
			err = v.ingester.CorrectExcerpts(ctx, tx, v.connection, v.thread, listing, v.user.ID)
		}
		return model.Wrap(err, "correct the excerpts of user %d in thread %d", v.user.ID, v.thread.ID)
	})
}

// asDescribed is a stored thread with what its forge says now. Where that says nothing, what is stored stays.
func asDescribed(t model.Thread, described forge.Thread) model.Thread {
	for field, text := range map[*string]string{&t.Title: described.Title, &t.BaseBranch: described.BaseBranch, &t.HeadBranch: described.HeadBranch, &t.HeadSHA: described.HeadSHA} {
		*field = cmp.Or(ingest.CleanText(text), *field)
	}
	t.State, t.IsDraft, t.Size = cmp.Or(described.State, t.State), described.IsDraft, cmp.Or(described.Size, t.Size)
	t.ForgeURL, t.CreatedAt = cmp.Or(input.SafeLink(described.URL), t.ForgeURL), cmp.Or(described.CreatedAt, t.CreatedAt)
	if described.Labels != nil {
		t.Labels = ingest.CleanLabels(described.Labels)
	}
	return t
}

func notesIn(changes []forge.Change) (notes []model.Note) {
	for _, c := range changes {
		if c.Action == forge.Commented || c.Action == forge.Reviewed || c.Action == forge.LineCommented {
			notes = append(notes, model.Note{
				ForgeID: c.Note.ID, Author: model.Person{Login: ingest.CleanText(c.Actor.Login)}, At: c.When(),
				Body: c.Note.Body, Mentions: c.Note.Mentions, URL: input.SafeLink(c.Note.URL), Verdict: c.Verdict, IsInternal: c.Note.IsInternal, Place: c.Note.Place,
			})
		}
	}
	return notes
}

func (v *visit) readChecks(ctx context.Context, h history) (checks []model.CheckResult, failure string) {
	if h.thread.HeadSHA == "" {
		return nil, ""
	}
	changes, err := v.correspondent().Checks(ctx, h.repo, h.thread.HeadSHA, h.thread.Number)
	if err != nil {
		return nil, v.explain(err).Error()
	}
	return rules.CurrentChecks(latestOfEach(model.Map(changes, ingest.CheckResultOf))), ""
}

// latestOfEach keeps one result of each check, since a forge may list its start as well as its end.
func latestOfEach(results []model.CheckResult) []model.CheckResult {
	latest := map[model.CheckResult]model.CheckResult{}
	for _, r := range results {
		check := model.CheckResult{Name: r.Name, Suite: r.Suite, IsSuite: r.IsSuite}
		old, isKnown := latest[check]
		if order := cmp.Or(cmp.Compare(r.At, old.At), cmp.Compare(r.Sequence, old.Sequence)); !isKnown || order > 0 || order == 0 && r.State.Ended() {
			latest[check] = r
		}
	}
	return slices.Collect(maps.Values(latest))
}

package conversation

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// ThreadToAnswer is the connected thread that a reply to an address is meant for. It is zero if the address leads to a local
// thread, or to none that the user may read. An issue's address leads a reader further than it may lead a reply.
func (s *Conversations) ThreadToAnswer(ctx context.Context, user model.User, ref access.ThreadRef) (model.Thread, error) {
	repo, err := db.OrZero(s.db.RepoBySlug(ctx, ref.Repo))
	if err != nil || model.Repo(repo).Local() {
		return model.Thread{}, model.Wrap(err, "read the repository %q", ref.Repo)
	}
	thread, err := access.ThreadAt(ctx, s.db.Queries, user, ref)
	switch {
	case unlessNotFound(err) != nil:
		return model.Thread{}, err
	case err == nil && (thread.Repo.ID != repo.ID || thread.Number != ref.Number): // Other people may read it there.
		return model.Thread{}, model.Refuse(model.KindNotFound, "issue %d has moved; to comment on it, use /api/repos/%s/issues/%d/comments", ref.Number, thread.Repo.Slug, thread.Number)
	case thread.Kind == ref.Kind:
		return thread, nil
	}
	connection, err := s.db.ConnectionByID(ctx, repo.ConnectionID)
	if err != nil || connection.Kind != model.GitLab {
		return thread, model.Wrap(err, "read connection %d", repo.ConnectionID)
	}
	// The answer is the same for an issue that is hidden from the user as for one that Belfry does not have.
	ref.Kind = model.Pull
	if _, err := access.ThreadAt(ctx, s.db.Queries, user, ref); err != nil {
		return model.Thread{}, unlessNotFound(err)
	}
	return model.Thread{}, model.Refuse(model.KindNotFound, "issue %d not found; to comment on merge request !%[1]d, use /pulls/%[1]d/comments", ref.Number)
}

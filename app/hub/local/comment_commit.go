package local

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

var commitHash = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// CommentOnCommit comments on a commit of a local repository. The first comment opens the commit's thread.
func (l *Local) CommentOnCommit(ctx context.Context, actor model.Actor, slug, sha, body string) (Note, error) {
	note, err := parseComment(body)
	if err != nil {
		return Note{}, err
	}
	return inRepo(ctx, l, actor, slug, model.Read, func(a action, repo model.Repo) (Note, error) {
		if sha = input.Keyword(sha); !commitHash.MatchString(sha) {
			return Note{}, model.Invalid("sha", "must be a commit's hash, of 7 to 64 hexadecimal digits")
		}
		commit, err := a.commitThread(repo, sha)
		if err != nil {
			return Note{}, err
		}
		if err := a.Subscribe(commit, commit.AuthorID, model.ReasonAuthor); err != nil {
			return Note{}, err
		}
		return a.writeNote(commit, note)
	})
}

// commitThread finds or opens the thread about a commit. Its author is whoever pushed it, once that is known.
func (a action) commitThread(repo model.Repo, sha string) (model.Thread, error) {
	row, err := db.OrZero(a.tx.ThreadByNumber(a.ctx, repo.ID, model.Commit, model.CommitNumber(sha)))
	commit := row.Model(repo)
	if err != nil {
		return commit, fmt.Errorf("find the thread about commit %s: %w", sha, err)
	}
	if commit.ID == 0 {
		commit, err = a.addThread(model.Thread{Repo: repo, Kind: model.Commit, Number: model.CommitNumber(sha), Ref: model.ShortSHA(sha), HeadSHA: sha})
		if err != nil {
			return commit, err
		}
	}
	pushes, err := a.tx.PushesOfCommit(a.ctx, repo.ID, sha)
	for _, push := range pushes {
		commit.Title, commit.AuthorID = cmp.Or(commit.Title, push.Title), cmp.Or(commit.AuthorID, push.ActorID)
	}
	return commit, model.Wrap(err, "list the pushes of %s", sha)
}

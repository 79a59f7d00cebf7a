package personal

import (
	"fmt"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

const (
	// untilNextPoll is the doubted_at of a thread that the next poll hides, unless the forge shows it then. Triggers set it when the
	// team's webhook or sync takes access away. A poll sets it at a first 404, which a proxy may give during a restart.
	untilNextPoll model.Time = 1
	// A forge that hides a thread says that it is missing. It forbids one for reasons that
	// pass, such as a lapsed single sign-on, so that counts as a loss only after this long.
	forbiddenGrace = 24 * time.Hour
)

// deleteHidden deletes the threads that the forge lists without showing them, and lists their repositories.
func (p *poll) deleteHidden(tx *db.Tx, ids []string) (repos []int64, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	if repos, err = tx.DeleteTokenNotifications(p.ctx, p.token.ID, ids); err != nil || len(repos) == 0 {
		return nil, model.Wrap(err, "delete the hidden threads of own token %d", p.token.ID)
	}
	return repos, p.deleteLeftovers(p.ctx, tx)
}

// isLost tells whether the forge's answer for a thread means that the owner may no longer read it.
func (p *poll) isLost(l listedThread, answer error) bool {
	switch {
	case !isRefusal(answer):
		return false
	case l.hasVanished && rest.Is(answer, rest.Missing), l.hasVanished && !l.IsListed:
		return true
	default:
		return l.DoubtedAt != 0 && (rest.Is(answer, rest.Missing) || p.db.Now().Sub(l.DoubtedAt) >= forbiddenGrace)
	}
}

// isTokenShort tells that the token lacks the scope for a thread, whether or not its owner may read that.
func (p *poll) isTokenShort(l listedThread) bool {
	return p.token.Limits.Has(model.NoPrivateThreads) && l.n.Repo.IsPrivate
}

// takeLoss hides a thread, and the rest of its repository if that is hidden too. If the repository has only been renamed, it has the thread read again.
func (p *poll) takeLoss(l listedThread) error {
	repo, err := p.askForRepo(l.ForgeID)
	if p.unlessMinor(err) != nil {
		return err
	}
	if repo.ID != 0 && repo.FullName != l.n.Repo.FullName {
		l.n.Repo = repo.Repo
		return p.store(func(tx *db.Tx) error {
			l.DueAt = tx.Now
			return p.save(tx, l)
		})
	}
	if err := p.hide(l); err != nil || !repo.isMissing() {
		return err
	}
	return p.checkRepo(l.ForgeID)
}

func (p *poll) hide(l listedThread) error {
	return p.store(func(tx *db.Tx) error { return p.saveHidden(tx, l) })
}

// saveHidden ends the owner's access to a thread. Its row stays, since some forges go on listing it.
func (p *poll) saveHidden(tx *db.Tx, l listedThread) error {
	l.ThreadID, l.DueAt, l.Attempts, l.CheckedAt, l.HasHistory = 0, 0, 0, tx.Now, !l.IsTitleOnly
	l.IsNews, l.IsImport, l.IsBrief = false, false, false
	if err := p.save(tx, l); err != nil {
		return err
	}
	return p.deleteLeftovers(p.ctx, tx)
}

// checkRepo hides all the threads of a repository, if the forge no longer shows that.
func (p *poll) checkRepo(id int64) error {
	if repo, err := p.askForRepo(id); err != nil || !repo.isMissing() {
		return err
	}
	return p.store(func(tx *db.Tx) error {
		if err := tx.HideTokenRepo(p.ctx, tx.Now, p.token.ID, id); err != nil {
			return fmt.Errorf("hide forge repository %d from user %d: %w", id, p.token.UserID, err)
		}
		return p.deleteLeftovers(p.ctx, tx)
	})
}

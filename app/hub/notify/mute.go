package notify

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// NewMute is a mute as a person asked for it. An actor may be given by login in place of an id.
type NewMute struct {
	Subject   string
	SubjectID int64
	Login     string
	Until     string
}

// Mute stops mail, push and chat about a subject. Muting it again moves the end.
func (s *Notifier) Mute(ctx context.Context, user model.User, in NewMute) (model.Mute, error) {
	subject, err := input.Choose("subject_type", in.Subject, model.MuteSubjects...)
	if err != nil {
		return model.Mute{}, err
	}
	end, err := input.ParseUntil("until", in.Until, s.db.Now(), user.Zone())
	if err != nil {
		return model.Mute{}, err
	}
	if subject == model.MuteActor {
		if err := s.markLinesAhead(ctx, user, in); err != nil {
			return model.Mute{}, err
		}
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (mute model.Mute, err error) {
		ids, err := muteSubjects(ctx, tx.Queries, user, subject, in)
		if err != nil {
			return mute, err
		}
		for _, id := range ids {
			mute = model.Mute{Subject: subject, SubjectID: id, ExpiresAt: end}
			if mute.ID, err = saveMute(ctx, tx, user.ID, mute); err != nil {
				return mute, err
			}
		}
		named, err := tx.NameMute(ctx, mute)
		return named, model.Wrap(err, "name the subject of mute %d", mute.ID)
	})
}

// markLinesAhead marks, in slices, the lines that only the actor to be muted made unread. The mute's own
// transaction would otherwise have to mark them all. Without a mute, the mark means nothing.
func (s *Notifier) markLinesAhead(ctx context.Context, user model.User, in NewMute) error {
	actors, err := muteSubjects(ctx, s.db.Queries, user, model.MuteActor, in)
	if err != nil {
		return err
	}
	for _, actor := range actors {
		threads, err := s.db.LinesOnlyBy(ctx, user.ID, actor)
		if err != nil {
			return fmt.Errorf("list the lines of user %d that are only by person %d: %w", user.ID, actor, err)
		}
		err = writeInSlices(ctx, s.db, threads, func(tx *db.Tx, thread model.ThreadID) error {
			return model.Wrap(tx.MarkLineAsOnlyBy(ctx, actor, thread, user.ID), "mark the line of thread %d", thread)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// muteSubjects gives the ids to mute, after checking that the person may see the subject. A login
// can name several people, as when one bot works on two forges.
func muteSubjects(ctx context.Context, q *db.Queries, user model.User, subject model.MuteSubject, in NewMute) ([]int64, error) {
	id, login := in.SubjectID, input.BareName(in.Login)
	switch {
	case subject == model.MuteBots:
		return []int64{0}, nil
	case id == 0 && subject != model.MuteActor:
		return nil, model.Invalid("subject_id", "say which %s to mute", subject)
	case id == 0 && login == "":
		return nil, model.Invalid("login", "enter the login of the person or bot to mute")
	case subject == model.MuteThread:
		_, err := access.ThreadFor(ctx, q, user, model.ThreadID(id))
		return []int64{id}, err
	case subject == model.MuteRepo:
		return []int64{id}, access.Require(ctx, q, user, model.RepoID(id), model.Read)
	case subject == model.MuteOrg:
		sees, err := q.SeesOrg(ctx, model.OrgID(id), user.ID)
		if err != nil {
			return nil, fmt.Errorf("check access to organization %d: %w", id, err)
		}
		if !sees {
			return nil, model.NotFound("organization")
		}
		return []int64{id}, nil
	}
	people, err := q.KnownPeople(ctx, model.PersonID(id), login, user.IsAdmin, user.ID)
	switch {
	case err != nil:
		return nil, fmt.Errorf("find the actor to mute: %w", err)
	case len(people) > 0:
		return model.Map(people, func(p model.PersonID) int64 { return int64(p) }), nil
	case login != "":
		return nil, model.Invalid("login", "Belfry has not heard of %s on any of your forges", model.Quote(login))
	default:
		return nil, model.NotFound("actor")
	}
}

func saveMute(ctx context.Context, tx *db.Tx, user model.UserID, mute model.Mute) (model.MuteID, error) {
	if err := tx.DeleteEndedMutes(ctx, user, tx.Now); err != nil {
		return 0, fmt.Errorf("delete the ended mutes of user %d: %w", user, err)
	}
	rows, err := tx.MutesOfUser(ctx, user, tx.Now)
	if err != nil {
		return 0, fmt.Errorf("list the mutes of user %d: %w", user, err)
	}
	i := slices.IndexFunc(rows, func(row db.MutesOfUserRow) bool {
		old := row.Mute.Model()
		return old.Subject == mute.Subject && old.SubjectID == mute.SubjectID
	})
	if i < 0 {
		id, err := tx.AddMute(ctx, user, mute)
		return id, model.Wrap(err, "store a mute of user %d", user)
	}
	return rows[i].Mute.ID, model.Wrap(tx.SetMuteEnd(ctx, mute.ExpiresAt, rows[i].Mute.ID), "move the end of mute %d", rows[i].Mute.ID)
}

// Unmute deletes a mute. What was skipped because of it is not sent afterwards.
func (s *Notifier) Unmute(ctx context.Context, user model.User, id model.MuteID) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		found, err := tx.DeleteMute(ctx, id, user.ID)
		if err != nil {
			return fmt.Errorf("delete mute %d: %w", id, err)
		}
		if found == 0 {
			return model.NotFound("mute")
		}
		return nil
	})
}

// Mutes lists someone's mutes that are in force, newest first, except those whose subject they can no longer read.
func (s *Notifier) Mutes(ctx context.Context, user model.User) ([]model.Mute, error) {
	return mutesOf(ctx, s.db.Queries, user.ID, s.db.Now())
}

func mutesOf(ctx context.Context, q *db.Queries, user model.UserID, now model.Time) ([]model.Mute, error) {
	rows, err := q.MutesOfUser(ctx, user, now)
	if err != nil {
		return nil, fmt.Errorf("list the mutes of user %d: %w", user, err)
	}
	var mutes []model.Mute
	for _, row := range rows {
		if !row.CanRead {
			continue
		}
		mute, err := q.NameMute(ctx, row.Mute.Model())
		if err != nil {
			return nil, fmt.Errorf("name the subject of mute %d: %w", row.Mute.ID, err)
		}
		mutes = append(mutes, mute)
	}
	return mutes, nil
}

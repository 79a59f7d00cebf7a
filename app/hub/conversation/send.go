package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/netfault"
	"belfry/db"
)

// settleTime is how long a forge may go on with a write after its caller has stopped waiting.
const settleTime = 30 * time.Second

// sending is a request that its record alone cannot answer.
type sending struct {
	*request
	visit   *visit
	history history
	// isUnsure is set while a write may have been posted, or may yet be.
	isUnsure bool
}

func (s *sending) run(ctx context.Context) (err error) {
	if s.record.ID != 0 && !s.isForAnotherHead() && !s.mayBeNewReview() {
		if err := s.keepKey(ctx); err != nil {
			return err
		}
	}
	if s.visit, err = s.beginVisit(ctx, s.user, s.thread); err != nil {
		return err
	}
	if err := s.readHistory(ctx); err != nil {
		return err
	}
	if err := s.settleEarlierTry(ctx); err != nil || s.record.SentAt != 0 {
		return err
	}
	if s.reply.Verdict != "" && !s.record.HasVerdict {
		if err := checkPull(s.thread, s.history, s.head()); err != nil {
			return err
		}
		s.record.HeadSHA = s.history.thread.HeadSHA
	}
	if !s.record.HasVerdict {
		if err := checkSeen(s.history, s.visit.me, s.reply.SeenUntil); err != nil {
			return err
		}
	}
	for s.record.SentAt == 0 {
		if err := s.post(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *sending) readHistory(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, s.forgeTimeout)
	defer cancel()
	s.history, err = s.visit.readHistory(ctx)
	return err
}

func (s *sending) nextWrite() write {
	return nextWrite(s.reply, s.visit.correspondent().ReviewTakesText(), s.record.HasVerdict)
}

// settleEarlierTry finds out what has become of a write whose answer was lost, and of a verdict that was given.
func (s *sending) settleEarlierTry(ctx context.Context) error {
	change, isPosted := s.findPosted()
	if !isPosted && s.record.ResumesAt > s.db.Now() {
		return model.Refuse(model.KindForgeFailed, "%s may still be working on your last try", s.visit.connection.Name)
	}
	s.isUnsure = false
	switch {
	case s.isForAnotherHead(), s.mayBeNewReview() && s.history.hasOvertaken(s.reply.Verdict, s.visit.me):
		s.record = s.newRecord()
	case isPosted:
		s.takePosted(ctx, change)
	}
	return nil
}

// findPosted looks for the write that is in doubt. It goes by ids, since two clocks and whole seconds cannot say what is newer than a write.
func (s *sending) findPosted() (change forge.Change, isPosted bool) {
	if !s.record.IsInDoubt {
		return change, false
	}
	for _, c := range s.nextWrite().matchesIn(s.history, s.visit.me, s.visit.connection.Kind) {
		if c.Note.ID > s.record.NewestNote {
			return c, true
		}
	}
	return change, false
}

// post makes the next write. Its record is stored first, as it must stand if Belfry is killed before the answer comes.
func (s *sending) post(ctx context.Context) error {
	w, before := s.nextWrite(), s.record
	s.record.IsInDoubt, s.record.ResumesAt, s.record.NewestNote = true, s.db.Now().Add(settleTime), 0
	for _, c := range w.matchesIn(s.history, s.visit.me, s.visit.connection.Kind) {
		s.record.NewestNote = max(s.record.NewestNote, c.Note.ID)
	}
	if err := s.save(ctx); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, s.forgeTimeout)
	defer cancel()
	change, failure := w.post(limited, s.visit.correspondent(), s.history, cmp.Or(s.record.HeadSHA, s.reply.HeadSHA))
	switch {
	case rest.IsInDoubt(failure):
		return s.takeDoubt(ctx, failure)
	case failure == nil:
		s.hasPosted = true
		s.takePosted(ctx, change)
		return nil
	default:
		return s.takeRefusal(ctx, before, failure)
	}
}

// takeRefusal puts the record back to how it was before a write that is known not to have been posted.
func (s *sending) takeRefusal(ctx context.Context, before db.Reply, failure error) (err error) {
	if before.ID == 0 {
		err = s.forget(ctx)
	} else {
		s.record = before
		err = s.save(ctx)
	}
	if err != nil {
		return err
	}
	return s.visit.explainWrite(failure)
}

// takeDoubt looks at once for a write whose answer was lost.
func (s *sending) takeDoubt(ctx context.Context, failure error) error {
	s.isUnsure, s.record.ResumesAt = true, 0
	if status, _ := rest.Refusal(failure); status == http.StatusGatewayTimeout || netfault.IsTimeout(failure) {
		s.record.ResumesAt = s.db.Now().Add(settleTime)
	}
	if s.readHistory(ctx) == nil {
		if change, isPosted := s.findPosted(); isPosted {
			s.isUnsure, s.hasPosted = false, true
			s.takePosted(ctx, change)
			return nil
		}
	}
	if err := s.save(ctx); err != nil {
		return err
	}
	return s.visit.explain(failure)
}

// takePosted records that the forge has the next write. That holds whatever fails here, and the next try or poll would find it.
func (s *sending) takePosted(ctx context.Context, change forge.Change) {
	if s.nextWrite().hasSequel {
		s.record.HasVerdict = true
	} else {
		s.record.SentAt, s.record.ForgeID, s.record.URL = s.db.Now(), change.Note.ID, input.SafeLink(change.Note.URL)
	}
	s.record.IsInDoubt, s.record.ResumesAt = false, 0
	if err := errors.Join(s.save(ctx), s.visit.apply(ctx, change)); err != nil {
		s.log.Error("a reply was posted, but could not be recorded", "user", s.user.ID, "thread", s.thread.ID, "error", err)
	}
}

// withOutcome adds to a refusal what the forge has of the reply.
func (s *sending) withOutcome(err error) error {
	refusal, isRefusal := errors.AsType[*model.Error](err)
	if !isRefusal {
		return err
	}
	verdict := map[model.Verdict]string{model.Approved: "approval", model.ChangesRequested: "request for changes"}[s.reply.Verdict]
	outcome, retry := "Nothing was posted", "Send it again"
	if wait := s.record.ResumesAt.Sub(s.db.Now()); wait > 0 {
		retry = fmt.Sprintf("Wait %.0f seconds and send it again", math.Ceil(wait.Seconds()))
	}
	retry += ": Belfry looks first, and posts nothing twice"
	switch {
	case s.record.HasVerdict && s.isUnsure:
		outcome = fmt.Sprintf("Your %s was recorded, but its text may not have been posted. %s", verdict, retry)
	case s.record.HasVerdict:
		outcome = fmt.Sprintf("Your %s was recorded, but its text was not posted. Sending it again posts only the text", verdict)
	case s.isUnsure:
		outcome = "Your reply may not have been posted. " + retry
	}
	return &model.Error{Kind: refusal.Kind, Field: refusal.Field, Message: strings.TrimSuffix(refusal.Message, ".") + ". " + outcome}
}

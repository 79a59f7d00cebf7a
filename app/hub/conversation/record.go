package conversation

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"belfry/app/hub/local"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const (
	// repeatWithin is how long the same reply without a key is a repeat.
	repeatWithin = time.Minute
	// rewordedWithin is how long a verdict whose text failed waits for another text.
	rewordedWithin = time.Hour
)

// request is one call of Reply.
type request struct {
	*Conversations
	user   model.User
	thread model.Thread
	reply  model.Reply
	// digest stands for the verdict and the text. It is keyed, or a short text could be guessed from it.
	digest []byte
	// key and fingerprint are the idempotency key as it is stored, if there is one.
	key         string
	fingerprint []byte

	record db.Reply // has no id until it is stored
	// hasKeyedRecord is set if the key led to the record.
	hasKeyedRecord bool
	hasPosted      bool
}

// keyedAnswer is what an idempotency key stores. Local actions keep theirs in the same table, so one key serves one request of any kind.
type keyedAnswer struct {
	Record int64 `json:"reply_record"`
}

func (s *Conversations) newRequest(actor model.Actor, thread model.Thread, reply model.Reply) *request {
	r := &request{Conversations: s, user: actor.User, thread: thread, reply: reply, key: actor.IdempotencyKey}
	r.digest = s.keys.Sign("reply", fmt.Appendf(nil, "%d %d %s\n%s", actor.ID, thread.ID, reply.Verdict, reply.Body))
	r.fingerprint = s.keys.Sign("reply request", append(bytes.Clone(r.digest), actor.Fingerprint...))
	if r.key != "" && actor.Fingerprint == nil { // A page's key may be made from the text, and may be used again for another reply.
		r.key = fmt.Sprintf("%x", s.keys.Sign("reply key", append(bytes.Clone(r.digest), r.key...)))
	}
	return r
}

// keyedRecord is the record that the request's key was first used for. It is zero if there is none.
func (r *request) keyedRecord(ctx context.Context) (db.Reply, error) {
	stored, err := db.OrZero(r.db.IdempotentAnswer(ctx, r.user.ID, r.key))
	if err != nil || stored.Answer == nil {
		return db.Reply{}, model.Wrap(err, "look up an idempotency key of user %d", r.user.ID)
	}
	if !bytes.Equal(stored.Fingerprint, r.fingerprint) {
		return db.Reply{}, local.ErrKeyReused
	}
	var answer keyedAnswer
	if err := json.Unmarshal(stored.Answer, &answer); err != nil {
		return db.Reply{}, fmt.Errorf("decode the answer for an idempotency key of user %d: %w", r.user.ID, err)
	}
	record, err := db.OrZero(r.db.Reply(ctx, answer.Record))
	return record, model.Wrap(err, "read reply %d", answer.Record)
}

// findRecord finds the earlier reply that the request repeats or goes on with, or else makes a new record. Twin is the one that it waited for.
func (r *request) findRecord(ctx context.Context, twin int64) (err error) {
	if r.record, err = r.keyedRecord(ctx); err != nil || r.record.ID != 0 {
		r.hasKeyedRecord = err == nil
		return err
	}
	if r.record, err = db.OrZero(r.db.LatestReplyLike(ctx, r.thread.ID, r.user.ID, r.digest)); err != nil {
		return fmt.Errorf("look for the same reply of user %d to thread %d: %w", r.user.ID, r.thread.ID, err)
	}
	last, err := db.OrZero(r.db.LatestReply(ctx, r.thread.ID, r.user.ID))
	if err != nil {
		return fmt.Errorf("read the last reply of user %d to thread %d: %w", r.user.ID, r.thread.ID, err)
	}
	isLatest := r.record.ID == last.ID || r.record.SentAt > last.UpdatedAt // A retry may have finished it after a newer one.
	isRepeat := r.record.ID == twin || r.key == "" && isLatest && r.db.Now().Sub(r.record.SentAt) < repeatWithin && !r.isForAnotherHead()
	if r.record.ID != 0 && (r.record.SentAt == 0 || isRepeat) {
		return nil
	}
	r.record = r.newRecord()
	if last.HasVerdict && last.SentAt == 0 && r.reply.Body != "" && last.Verdict == r.reply.Verdict &&
		input.NamesCommit(r.head(), last.HeadSHA) && r.db.Now().Sub(last.UpdatedAt) < rewordedWithin {
		r.record.HasVerdict, r.record.HeadSHA = true, last.HeadSHA
	}
	return nil
}

func (r *request) newRecord() db.Reply {
	return db.Reply{ThreadID: r.thread.ID, UserID: r.user.ID, Digest: r.digest, Verdict: r.reply.Verdict, HeadSHA: r.head()}
}

// head is the commit that a review is pinned to.
func (r *request) head() string {
	if r.reply.Verdict == "" {
		return ""
	}
	return cmp.Or(r.reply.HeadSHA, r.thread.HeadSHA)
}

// isForAnotherHead tells whether the request is a new review, in the words of the one that is recorded.
func (r *request) isForAnotherHead() bool {
	return !r.hasKeyedRecord && r.reply.Verdict != "" && r.reply.HeadSHA != "" && !input.NamesCommit(r.reply.HeadSHA, r.record.HeadSHA)
}

// mayBeNewReview tells whether the request is a new review if the verdict that is recorded no longer stands. A key says that it is not.
func (r *request) mayBeNewReview() bool {
	return !r.hasKeyedRecord && isDecisive(r.reply.Verdict)
}

// save stores the record, and binds the request's key to it.
func (r *request) save(ctx context.Context) error {
	stored := r.record
	id, err := db.Writing(ctx, r.db, func(tx *db.Tx) (id int64, err error) {
		if id = stored.ID; id == 0 {
			if id, err = tx.InsertReply(ctx, db.InsertReplyParams{ThreadID: stored.ThreadID, UserID: stored.UserID, Digest: stored.Digest, Verdict: stored.Verdict, UpdatedAt: tx.Now}); err != nil {
				return 0, fmt.Errorf("record a reply to thread %d: %w", stored.ThreadID, err)
			}
		}
		err = tx.SaveReply(ctx, db.SaveReplyParams{
			ID: id, HeadSHA: stored.HeadSHA, HasVerdict: stored.HasVerdict, IsInDoubt: stored.IsInDoubt, NewestNote: stored.NewestNote, ResumesAt: stored.ResumesAt,
			SentAt: stored.SentAt, ForgeID: stored.ForgeID, URL: stored.URL, UpdatedAt: tx.Now,
		})
		if err != nil {
			return 0, fmt.Errorf("save reply %d: %w", id, err)
		}
		return id, r.bindKey(ctx, tx, id)
	})
	if err == nil {
		r.record.ID = id
	}
	return err
}

func (r *request) bindKey(ctx context.Context, tx *db.Tx, record int64) error {
	if r.key == "" {
		return nil
	}
	answer, _ := json.Marshal(keyedAnswer{record}) // a number always encodes
	bound, err := tx.BindIdempotencyKey(ctx, db.BindIdempotencyKeyParams{
		UserID: r.user.ID, Name: r.key, Fingerprint: r.fingerprint, Answer: answer, ExpiresAt: tx.Now.Add(local.IdempotencyLifetime),
	})
	if err == nil && bound == 0 { // Another request has taken it meanwhile.
		return local.ErrKeyReused
	}
	return model.Wrap(err, "store an idempotency key of user %d", r.user.ID)
}

// keepKey binds a new key to a reply that another request has sent.
func (r *request) keepKey(ctx context.Context) error {
	if r.key == "" || r.hasKeyedRecord {
		return nil
	}
	return r.save(ctx)
}

// forget deletes the record of a reply of which nothing was posted, and frees its key.
func (r *request) forget(ctx context.Context) error {
	return r.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.DeleteIdempotencyKey(ctx, r.user.ID, r.key); err != nil {
			return fmt.Errorf("free an idempotency key of user %d: %w", r.user.ID, err)
		}
		return model.Wrap(tx.DeleteReply(ctx, r.record.ID), "delete reply %d", r.record.ID)
	})
}

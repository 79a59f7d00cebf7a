package conversation

import (
	"context"
	"fmt"
	"sync"

	"belfry/app/model"
)

// turns lets one person send one reply to one thread at a time.
type turns struct {
	running sync.Map // replier → *turn
}

type replier struct {
	user   model.UserID
	thread model.ThreadID
}

// turn is a reply that is being sent. Its record and err may be read once it has ended.
type turn struct {
	reply  model.Reply
	ended  chan struct{}
	record int64
	err    error
}

// take runs send once nothing else of the replier's is being sent. If it waited for the same reply, it gets
// that one's error without running, or else send is given that one's record. Send returns its own.
func (ts *turns) take(ctx context.Context, who replier, reply model.Reply, send func(twin int64) (int64, error)) error {
	mine, twin := &turn{reply: reply, ended: make(chan struct{})}, int64(0)
	for {
		stored, isTaken := ts.running.LoadOrStore(who, mine)
		if !isTaken {
			break
		}
		other := stored.(*turn)
		select {
		case <-other.ended:
		case <-ctx.Done():
			return fmt.Errorf("wait for an earlier reply to thread %d: %w", who.thread, ctx.Err())
		}
		if other.reply == reply && other.err != nil {
			return other.err
		}
		// Two tabs may have shown more or less of the thread, which can only be a reason to refuse one of them.
		theirs := other.reply
		if theirs.SeenUntil = reply.SeenUntil; theirs == reply && other.err == nil {
			twin = other.record
		}
	}
	defer close(mine.ended)
	defer ts.running.Delete(who)
	mine.record, mine.err = send(twin)
	return mine.err
}

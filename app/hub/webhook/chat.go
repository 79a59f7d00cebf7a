package webhook

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"belfry/app/chat"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/payload"
	"belfry/app/rules"
	"belfry/app/send"
	"belfry/db"
)

// People read a chat from top to bottom, so a chat webhook sends one message at a time, oldest first.
// Its service's rate limit stops all of them. A message that has failed holds back those behind it.

// longestChatWait bounds a wait that a service asks for. Asking again after it uses no retry.
const longestChatWait = time.Hour

// readyAt is when a format's rate limit next lets a message through, if it has one.
func readyAt(format model.Format, burstFreeAt model.Time) model.Time {
	if service := serviceOf(format); service != nil {
		return service.Pace.Next(burstFreeAt)
	}
	return 0
}

// nextChatRow is the message to send now, if there is one. A reminder that has waited too long is dropped.
func (e *Endpoints) nextChatRow(ctx context.Context, hook db.Webhook, now model.Time) ([]db.DueWebhookDelivery, error) {
	if readyAt(hook.Format, hook.BurstFreeAt) > now {
		return nil, nil
	}
	rows, err := e.db.DueWebhookDeliveries(ctx, hook.ID, atOnce, nil, 1)
	if err == nil && len(rows) == 0 && hook.IsActive && chatResumesAt(hook.ProbeAt, hook.HoldEndsAt) <= now {
		rows, err = e.oldestChatRow(ctx, hook, now)
	}
	if err != nil || len(rows) == 0 || rows[0].Event != model.RoomReminder {
		return rows, model.Wrap(err, "pick the next message of webhook %d", hook.ID)
	}
	if maySend, err := e.dropOldReminders(ctx, hook.ID, rows[0].ID); err != nil || !maySend {
		return nil, err
	}
	return rows, nil
}

// chatResumesAt is when the messages that nobody is watching for go on. An open breaker takes the place of a hold.
func chatResumesAt(probeAt, holdEndsAt model.Time) model.Time {
	if probeAt != 0 {
		return probeAt
	}
	return holdEndsAt
}

func (e *Endpoints) oldestChatRow(ctx context.Context, hook db.Webhook, now model.Time) ([]db.DueWebhookDelivery, error) {
	if hook.IsOrdered {
		return e.firstInLine(ctx, hook, now)
	}
	oldest, err := e.db.OldestDueWebhookDelivery(ctx, hook.ID, now)
	switch {
	case err == nil:
		return []db.DueWebhookDelivery{db.DueWebhookDelivery(oldest)}, nil
	case !db.Missing(err):
		return nil, fmt.Errorf("read the oldest that is due: %w", err)
	case hook.ProbeAt != 0:
		return e.probeRow(ctx, hook.ID)
	default:
		return nil, nil
	}
}

func (e *Endpoints) chatOf(ctx context.Context, hook db.Webhook, name string, stored payload.Stored) (out send.ChatWebhook, err error) {
	out.Format = hook.Format
	if out.Address, err = e.storedAddress(hook); err != nil {
		return out, err
	}
	out.Message, err = e.chatMessage(ctx, stored, name, hook.Format, hook.IsPrivateShown)
	return out, err
}

// chatMessage words the delivery of that name, by the settings that its webhook has now and by what is public now.
func (e *Endpoints) chatMessage(ctx context.Context, stored payload.Stored, name string, format model.Format, isPrivateShown bool) (model.ChatMessage, error) {
	var isPublic payload.IsPublic
	var readErr error
	if input.IsPublicFormat(format) && !isPrivateShown {
		isPublic = func(repo model.RepoID, thread model.ThreadID) bool {
			is, err := e.isPublic(ctx, repo, thread)
			readErr = cmp.Or(readErr, err)
			return is
		}
	}
	message, err := stored.Chat(e.cfg.BaseURL, isPublic)
	message.ID = name
	return message, model.Wrap(cmp.Or(err, readErr), "word webhook delivery %s", name)
}

// isPublic is false for what is gone, since a forge's repository that has become private can look deleted.
func (e *Endpoints) isPublic(ctx context.Context, repoID model.RepoID, threadID model.ThreadID) (bool, error) {
	var isOpen bool
	if threadID != 0 {
		thread, err := db.OrZero(e.db.Thread(ctx, threadID))
		if err != nil {
			return false, fmt.Errorf("read thread %d: %w", threadID, err)
		}
		repoID, isOpen = thread.Repo.ID, thread.ID != 0 && rules.IsPublic(thread)
	} else {
		repo, err := db.OrZero(e.db.RepoByID(ctx, repoID))
		if err != nil {
			return false, fmt.Errorf("read repository %d: %w", repoID, err)
		}
		isOpen = repo.ID != 0 && !repo.IsPrivate
	}
	isGone, err := e.db.IsRepoGone(ctx, repoID)
	return isOpen && !isGone, model.Wrap(err, "read whether repository %d is gone", repoID)
}

// holdsOthers tells whether a chat's later messages wait for this one's retry. They do not
// if the service will never take it, or has failed on it so often that the message may be the cause.
func (o Outcome) holdsOthers() bool {
	return o.isChat && (o.fate == chat.Down || o.fate == chat.Unauthorized || o.fate == chat.Broke && o.attempts+1 < rules.BreakerFailures)
}

// paceChat counts an attempt against the service's rate limit, and starts or ends the hold. retryAt is the message's.
func (e *Endpoints) paceChat(hook *db.Webhook, o Outcome, retryAt, now model.Time) {
	if !o.isChat || o.isStale(*hook) {
		return
	}
	pace, wait := serviceOf(hook.Format).Pace, min(o.retryAfter, longestChatWait)
	if backoff := e.cfg.Backoff(); wait == 0 && o.fate == chat.Limited {
		wait = min(backoff.Delay(int(o.attempts)+1, 0.5, 0), backoff.Probe())
	}
	if hook.BurstFreeAt = pace.Spend(hook.BurstFreeAt, now); wait > 0 {
		hook.BurstFreeAt = pace.WaitUntil(hook.BurstFreeAt, now.Add(wait))
	}
	if o.holdsOthers() {
		hook.HoldEndsAt = max(hook.HoldEndsAt, retryAt)
	} else if o.firstFailedAt != 0 && o.fate == chat.Taken {
		hook.HoldEndsAt = 0
	}
}

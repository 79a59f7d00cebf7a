package notify

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/db"
)

// A mail quotes this many excerpts at most, so that a month away cannot make one that servers
// refuse. Of what is not addressed to its reader, it quotes only the last few on each thread.
const (
	maxMailExcerpts   = 100
	maxThreadExcerpts = 5
)

// WantsMailExcerpts tells whether someone's mail quotes excerpts.
func (s *Notifier) WantsMailExcerpts(ctx context.Context, user model.User) (bool, error) {
	wants, err := s.db.WantsMailExcerpts(ctx, user.ID)
	return wants, model.Wrap(err, "check whether user %d wants excerpts in mail", user.ID)
}

// SetMailExcerpts says whether someone's mail quotes excerpts. It counts for what is waiting too.
func (s *Notifier) SetMailExcerpts(ctx context.Context, user model.User, isOn bool) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		set := tx.DeleteMailExcerptReader
		if isOn {
			set = tx.AddMailExcerptReader
		}
		return model.Wrap(set(ctx, user.ID), "set whether user %d wants excerpts in mail", user.ID)
	})
}

// MailExcerpts reads what a mail quotes under each of its deliveries, if its reader has asked for that.
// Call it as the mail leaves, so that it has no text that has been edited, deleted or erased while it waited.
func (s *Notifier) MailExcerpts(ctx context.Context, m model.Message) (map[model.DeliveryID]model.Excerpt, error) {
	if wants, err := s.WantsMailExcerpts(ctx, m.To); err != nil || !wants {
		return nil, err
	}
	return s.excerptsOf(ctx, m)
}

func (s *Notifier) excerptsOf(ctx context.Context, m model.Message) (map[model.DeliveryID]model.Excerpt, error) {
	excerpts, quoted := map[model.DeliveryID]model.Excerpt{}, map[model.ThreadID][]model.TextID{}
	for _, d := range mostWantedFirst(m.Deliveries) {
		event, thread := d.Event, d.Event.Thread
		if event.Text = quotedText(event); event.Text.Kind == "" || slices.Contains(quoted[thread.ID], event.Text) || !d.IsAddressed && len(quoted[thread.ID]) >= maxThreadExcerpts {
			continue
		}
		excerpt, err := s.db.ExcerptOf(ctx, m.To.ID, event)
		if err != nil {
			return nil, fmt.Errorf("read the excerpt for delivery %d: %w", d.ID, err)
		}
		if excerpt.Text == "" {
			continue
		}
		excerpts[d.ID], quoted[thread.ID] = excerpt, append(quoted[thread.ID], event.Text)
		if len(excerpts) == maxMailExcerpts {
			break
		}
	}
	return excerpts, nil
}

// mostWantedFirst gives what is addressed to the reader, oldest first, and then the rest, newest first.
func mostWantedFirst(deliveries []model.Delivery) []model.Delivery {
	addressed := slices.DeleteFunc(slices.Clone(deliveries), func(d model.Delivery) bool { return !d.IsAddressed })
	others := slices.DeleteFunc(slices.Clone(deliveries), func(d model.Delivery) bool { return d.IsAddressed })
	slices.Reverse(others)
	return append(addressed, others...)
}

// quotedText is the event's own text. A request or an assignment has none, and the description says what it is about.
func quotedText(event model.Event) model.TextID {
	if event.Kind == model.ReviewRequested || event.Kind == model.ThreadAssigned || event.Kind == model.PullReady {
		return model.TextID{Kind: model.DescriptionText}
	}
	return event.Text
}

package notify

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"time"

	"belfry/app/chat"
	"belfry/app/config"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/app/send"
	"belfry/db"
)

// chatClient sends to chat services.
type chatClient struct {
	guard  *send.Guard
	sender *send.Chats
}

func newChatClient(cfg config.Config, resolver *net.Resolver, now func() model.Time) (chatClient, error) {
	guard, err := send.GuardOfSetting("CHAT_ALLOWED_HOSTS", cfg.ChatAllowedHosts, resolver)
	if err != nil {
		return chatClient{}, err
	}
	return chatClient{guard, send.NewChats(guard, now)}, nil
}

// SendChat sends a message to the destination of its lane.
func (s *Notifier) SendChat(ctx context.Context, message model.Message) error {
	first := message.Deliveries[0]
	to, err := s.db.DestinationByID(ctx, first.Destination)
	if err != nil {
		return fmt.Errorf("read destination %d: %w", first.Destination, err)
	}
	if !to.IsActive { // It went off just now. The lane decides again, and skips the message.
		return &send.Failure{Remedy: send.AwaitServer, Summary: "The destination is switched off", Err: errors.ErrUnsupported}
	}
	writer := rules.ChatWriter{BaseURL: s.cfg.BaseURL, ShowsPrivate: to.HasPrivate}
	if to.HasExcerpts {
		if writer.Excerpts, err = s.excerptsOf(ctx, rules.Quotable(message)); err != nil {
			return err
		}
	}
	attempt, err := s.attemptChat(ctx, chatAttempt{to: to, waitingSince: first.CreatedAt, dueSince: first.DueAt}, writer.Message(message))
	if err != nil || attempt.Fate == chat.Taken {
		return err
	}
	failure := &send.Failure{Remedy: send.GiveUp, Summary: attempt.problem(), Err: errors.New("destination " + to.ID.String())}
	switch {
	case attempt.isAtFormerAddress, attempt.stopsLane():
		failure.Remedy = send.AwaitServer
	case attempt.Fate == chat.Limited:
		failure.Remedy = send.SlowDown
	case attempt.Fate == chat.Broke:
		failure.Remedy = send.Retry
	}
	return failure
}

// attemptChat sends a message, and records how its destination is doing.
func (s *Notifier) attemptChat(ctx context.Context, attempt chatAttempt, message model.ChatMessage) (chatAttempt, error) {
	to := attempt.to
	address, err := unsealJSON[model.ChatAddress](s.keys, to.SealedAddress)
	if err != nil {
		return attempt, err
	}
	if service := chat.Of(to.Kind); !service.UsesBot {
		attempt.Outcome = s.chat.sender.Send(ctx, service, address, message)
	} else if attempt.Outcome, err = s.sendAsSlackBot(ctx, address.Room, message); err != nil {
		return attempt, err
	}
	if attempt.Fate != chat.Taken && attempt.problem() != to.Problem { // A server that stays down would otherwise fill the log.
		s.log.Warn("a chat message did not leave", "destination", to.ID, "problem", attempt.problem())
	}
	err = s.recordChatAttempt(ctx, &attempt)
	return attempt, err
}

// TestDestination sends to one of someone's destinations now, whatever their hours, and
// even if it is switched off. If the service does not take the message, the refusal says why.
func (s *Notifier) TestDestination(ctx context.Context, user model.User, id model.DestinationID) error {
	to, err := s.db.OwnDestination(ctx, id, user.ID)
	if err != nil {
		return db.OrNotFound(err, "destination")
	}
	service, now := chat.Of(to.Kind), s.db.Now()
	if wait := service.Pace.Next(to.BurstFreeAt).Sub(now); wait > 0 {
		return model.Refuse(model.KindTooMany, "%s takes no more messages for now. Try again in %s.", service.Name(), (wait + time.Second - 1).Truncate(time.Second))
	}
	// The attempt is not cut short with its request, which would count as a failure of the destination.
	attempt, err := s.attemptChat(context.WithoutCancel(ctx), chatAttempt{to: to}, model.ChatMessage{
		ID: "test-" + rand.Text(), Title: "Belfry", URL: s.cfg.BaseURL + model.DestinationsPath, At: now,
		Items: []model.ChatItem{{Text: "Belfry can reach you here.", Note: "You asked for a test"}},
	})
	if err != nil || attempt.Fate == chat.Taken {
		return err
	}
	return model.Refuse(model.KindInvalid, "%s.", attempt.problem())
}

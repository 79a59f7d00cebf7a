package notify

import (
	"context"
	"fmt"
	"net/url"

	"belfry/app/chat"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// Destinations lists where someone gets chat messages, newest first.
func (s *Notifier) Destinations(ctx context.Context, user model.User) ([]model.Destination, error) {
	rows, err := s.db.DestinationsOf(ctx, user.ID)
	if err != nil {
		return nil, fmt.Errorf("list the destinations of user %d: %w", user.ID, err)
	}
	destinations := make([]model.Destination, len(rows))
	for i, row := range rows {
		if destinations[i], err = s.destinationOf(row); err != nil {
			return nil, err
		}
	}
	return destinations, nil
}

// Destination is one of someone's destinations.
func (s *Notifier) Destination(ctx context.Context, user model.User, id model.DestinationID) (model.Destination, error) {
	row, err := s.db.OwnDestination(ctx, id, user.ID)
	if err != nil {
		return model.Destination{}, db.OrNotFound(err, "destination")
	}
	return s.destinationOf(row)
}

func (s *Notifier) destinationOf(row db.Destination) (model.Destination, error) {
	address, err := unsealJSON[model.ChatAddress](s.keys, row.SealedAddress)
	return model.Destination{
		ID: row.ID, Kind: row.Kind, Name: row.Name, URL: withHostOnly(address.URL), Room: address.Room, HasToken: address.Token != "",
		ShowsPrivate: row.HasPrivate, HasExcerpts: row.HasExcerpts, IsActive: row.IsActive, DisabledBecause: row.DisabledBecause,
		CreatedAt: row.CreatedAt, SucceededAt: row.SucceededAt, FailedAt: row.FailedAt, Problem: row.Problem, ProbeAt: row.ProbeAt,
	}, err
}

// withHostOnly redacts a whole path, since that is the password of an incoming webhook or a topic.
func withHostOnly(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	shown := u.Scheme + "://" + u.Host
	if len(u.RequestURI()) > 1 {
		shown += "/" + send.Redacted
	}
	return shown
}

// AddDestination gives someone a further place for chat messages. It sends nothing there.
func (s *Notifier) AddDestination(ctx context.Context, user model.User, kind string, in DestinationInput) (model.Destination, error) {
	chosen, err := input.Choose("kind", kind, model.Map(chat.Services, func(s *chat.Service) model.ChatKind { return s.Kind })...)
	if err != nil {
		return model.Destination{}, err
	}
	service := chat.Of(chosen)
	address, err := s.resolveAddress(ctx, user, service, in.over(model.ChatAddress{}))
	if err != nil {
		return model.Destination{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.Destination, error) {
		row, err := tx.InsertDestination(ctx, user.ID, service.Kind, !service.IsPublic, tx.Now)
		if err != nil {
			return model.Destination{}, fmt.Errorf("store a destination of user %d: %w", user.ID, err)
		}
		return s.changeDestination(ctx, tx, row, in, &address)
	})
}

// EditDestination changes what is given. A new address switches on a destination that Belfry has switched off.
func (s *Notifier) EditDestination(ctx context.Context, user model.User, id model.DestinationID, in DestinationInput) (model.Destination, error) {
	row, err := s.db.OwnDestination(ctx, id, user.ID)
	if err != nil {
		return model.Destination{}, db.OrNotFound(err, "destination")
	}
	address, err := s.changedAddress(ctx, user, row, in)
	if err != nil {
		return model.Destination{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.Destination, error) {
		row, err := tx.OwnDestination(ctx, id, user.ID)
		if err != nil {
			return model.Destination{}, db.OrNotFound(err, "destination")
		}
		return s.changeDestination(ctx, tx, row, in, address)
	})
}

// changeDestination saves the input, and its complete address if it has a new one.
func (s *Notifier) changeDestination(ctx context.Context, tx *db.Tx, row db.Destination, in DestinationInput, address *model.ChatAddress) (model.Destination, error) {
	others, err := s.otherDestinations(ctx, tx, row, address)
	if err != nil {
		return model.Destination{}, err
	}
	if in.Name != nil || row.Name == "" {
		if row.Name, err = destinationName(in.Name, row.Kind, others); err != nil {
			return model.Destination{}, err
		}
	}
	wasActive := row.IsActive
	if address != nil {
		row.SealedAddress, row.IsActive = sealJSON(s.keys, *address), row.IsActive || row.DisabledBecause != ""
		row.SucceededAt, row.FailedAt, row.Problem, row.BurstFreeAt = 0, 0, "", 0
	}
	setIfGiven(&row.IsActive, in.IsActive)
	setIfGiven(&row.HasPrivate, in.ShowsPrivate)
	setIfGiven(&row.HasExcerpts, in.HasExcerpts)
	if address != nil || row.IsActive != wasActive {
		if err := startAfresh(ctx, tx, &row); err != nil {
			return model.Destination{}, err
		}
	}
	if err := saveDestination(ctx, tx, row); err != nil {
		return model.Destination{}, err
	}
	return s.destinationOf(row)
}

// otherDestinations lists the owner's other destinations, and refuses a further one past the limit, or a second at one address.
func (s *Notifier) otherDestinations(ctx context.Context, tx *db.Tx, row db.Destination, address *model.ChatAddress) (others []db.Destination, err error) {
	all, err := tx.DestinationsOf(ctx, row.UserID)
	if err != nil {
		return nil, fmt.Errorf("list the destinations of user %d: %w", row.UserID, err)
	}
	for _, other := range all {
		if other.ID == row.ID {
			continue
		}
		if others = append(others, other); address == nil || other.Kind != row.Kind {
			continue
		}
		theirs, err := unsealJSON[model.ChatAddress](s.keys, other.SealedAddress)
		if err != nil {
			return nil, err
		}
		if theirs == *address {
			return nil, model.Refuse(model.KindInvalid, "You already have this destination, under the name %s.", other.Name)
		}
	}
	if len(others) >= model.MaxDestinations {
		return nil, model.Refuse(model.KindInvalid, "You have %d destinations, which is the limit. Remove one first.", model.MaxDestinations)
	}
	return others, nil
}

// RemoveDestination forgets a destination's address at once. What waits for it is skipped.
func (s *Notifier) RemoveDestination(ctx context.Context, user model.User, id model.DestinationID) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		row, err := tx.OwnDestination(ctx, id, user.ID)
		if err != nil {
			return db.OrNotFound(err, "destination")
		}
		row.SealedAddress, row.IsActive = nil, false
		if err := startAfresh(ctx, tx, &row); err != nil {
			return err
		}
		return saveDestination(ctx, tx, row)
	})
}

func saveDestination(ctx context.Context, tx *db.Tx, row db.Destination) error {
	return model.Wrap(tx.UpdateDestination(ctx, db.UpdateDestinationParams{
		ID: row.ID, Name: row.Name, SealedAddress: row.SealedAddress, HasPrivate: row.HasPrivate, HasExcerpts: row.HasExcerpts,
		IsActive: row.IsActive, DisabledBecause: row.DisabledBecause, SucceededAt: row.SucceededAt, FailedAt: row.FailedAt, Problem: row.Problem,
		Failures: row.Failures, FirstFailedAt: row.FirstFailedAt, Denials: row.Denials, ProbeAt: row.ProbeAt, BurstFreeAt: row.BurstFreeAt,
	}), "save destination %d", row.ID)
}

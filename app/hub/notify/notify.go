// Package notify reaches people outside the inbox. It plans a delivery for each
// notification and channel, decides when that leaves, and records the outcome. It also
// holds the settings, mutes and rules behind those decisions, destinations, system mail and notices.
package notify

import (
	"errors"
	"log/slog"
	"net"

	"belfry/app/config"
	"belfry/app/hub/access"
	"belfry/app/send"
	"belfry/db"
)

// Notifier plans, sends and logs deliveries.
type Notifier struct {
	db      *db.DB
	cfg     config.Config
	log     *slog.Logger
	keys    access.Keys
	push    pushClient
	chat    chatClient
	outages outages
	book    RuleBook
}

// New makes the service. The resolver looks up the hosts of push and chat services; nil means the system's.
func New(database *db.DB, cfg config.Config, log *slog.Logger, keys access.Keys, resolver *net.Resolver) (*Notifier, error) {
	push, err := newPushClient(cfg, resolver)
	if err != nil {
		return nil, err
	}
	guard, err := newChatGuard(cfg, resolver)
	if err != nil {
		return nil, err
	}
	return &Notifier{db: database, cfg: cfg, log: log, keys: keys, push: push, chat: chatClient{guard, send.NewChats(guard, database.Now)}}, nil
}

// CheckSettings refuses the values that New would refuse.
func CheckSettings(cfg config.Config) error {
	_, pushErr := newPushClient(cfg, nil)
	_, chatErr := newChatGuard(cfg, nil)
	return errors.Join(pushErr, chatErr)
}

// Close closes the connections that are kept open to push and chat services.
func (s *Notifier) Close() {
	s.chat.sender.Close()
	if s.push.sender != nil {
		s.push.sender.Close()
	}
}

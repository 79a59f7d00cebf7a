// Package notify reaches people outside the inbox. It plans a delivery for each
// notification and channel, decides when that leaves, and records the outcome. It also
// holds the settings, mutes and rules behind those decisions, destinations, system mail and notices.
//
// A delivery goes through the delivery files in this order: plan (with its event), due (the sweep), take (a lane's turn)
// and attempt (the outcome). Each decision on the way is made by rules.Decide.
package notify

import (
	"errors"
	"log/slog"
	"net"

	"belfry/app/config"
	"belfry/app/hub/access"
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
	chat, err := newChatClient(cfg, resolver, database.Now)
	if err != nil {
		return nil, err
	}
	return &Notifier{db: database, cfg: cfg, log: log, keys: keys, push: push, chat: chat}, nil
}

// CheckSettings refuses the values that New would refuse.
func CheckSettings(cfg config.Config) error {
	_, pushErr := newPushClient(cfg, nil)
	_, chatErr := newChatClient(cfg, nil, nil)
	return errors.Join(pushErr, chatErr)
}

// Close closes the connections that are kept open to push and chat services.
func (s *Notifier) Close() {
	s.chat.sender.Close()
	if s.push.sender != nil {
		s.push.sender.Close()
	}
}

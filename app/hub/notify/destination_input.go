package notify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"belfry/app/chat"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

const maxDestinationName = 60

// DestinationInput is a destination's settings as someone gave them. A nil field leaves that setting unchanged.
type DestinationInput struct {
	Name         *string         `json:"name"`
	URL          *string         `json:"url"`
	Token        *string         `json:"token"`
	Room         *input.ChatRoom `json:"room"`
	ShowsPrivate *bool           `json:"show_private"`
	HasExcerpts  *bool           `json:"excerpts"`
	IsActive     *bool           `json:"active"`
}

func setIfGiven[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

// over puts the parts of an address that are given in place of the stored ones. A stored token never goes to another server.
func (in DestinationInput) over(stored model.ChatAddress) model.ChatAddress {
	if in.URL != nil && !send.IsSameServer(*in.URL, stored.URL) {
		stored.Token = ""
	}
	setIfGiven(&stored.URL, in.URL)
	setIfGiven(&stored.Token, in.Token)
	setIfGiven(&stored.Room, (*string)(in.Room))
	return stored
}

// changedAddress is the complete address that the input gives a destination, or nil if it keeps its own.
func (s *Notifier) changedAddress(ctx context.Context, user model.User, row db.Destination, in DestinationInput) (*model.ChatAddress, error) {
	stored, err := unsealJSON[model.ChatAddress](s.keys, row.SealedAddress)
	if err != nil {
		return nil, err
	}
	if in.URL != nil && *in.URL == withHostOnly(stored.URL) { // It is given back as it was shown.
		in.URL = nil
	}
	address := in.over(stored)
	if address == stored {
		return nil, nil
	}
	address, err = s.resolveAddress(ctx, user, chat.Of(row.Kind), address)
	if err != nil || address == stored { // It may be the same one, written in another way.
		return nil, err
	}
	return &address, nil
}

// resolveAddress checks a typed address and completes it. It may ask a name server and the service, so it runs before the transaction.
func (s *Notifier) resolveAddress(ctx context.Context, user model.User, service *chat.Service, typed model.ChatAddress) (model.ChatAddress, error) {
	if service.UsesBot {
		return s.findInSlack(ctx, user, typed)
	}
	if strings.Contains(typed.URL, send.Redacted) {
		return typed, model.Invalid("url", "still has %s in place of a secret; give the whole URL again", send.Redacted)
	}
	address, err := service.Check(typed)
	if err != nil {
		return address, err
	}
	if _, err := s.chat.guard.CheckField(ctx, address.URL); err != nil {
		return address, err
	}
	return service.Complete(address, s.chat.sender.Caller(ctx))
}

// destinationName is the name that was given, or else the service's, with a number if another destination has that.
func destinationName(given *string, kind model.ChatKind, others []db.Destination) (string, error) {
	isTaken := func(name string) bool {
		return slices.ContainsFunc(others, func(other db.Destination) bool { return strings.EqualFold(other.Name, name) })
	}
	var name string
	setIfGiven(&name, given)
	switch name = input.OneLine(name); {
	case utf8.RuneCountInString(name) > maxDestinationName:
		return "", model.Invalid("name", "has %d characters; the limit is %d", utf8.RuneCountInString(name), maxDestinationName)
	case isTaken(name):
		return "", model.Invalid("name", "is the name of another of your destinations")
	case name != "":
		return name, nil
	}
	label := chat.Of(kind).Label
	name = label
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprintf("%s %d", label, n)
	}
	return name, nil
}

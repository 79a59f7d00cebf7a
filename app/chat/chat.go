// Package chat knows the chat services: what an address on each needs, how a message is written
// for it, and what its answers mean. It does no I/O. A service is one file, and one row in Services.
package chat

import (
	"net/http"
	"slices"
	"time"

	"belfry/app/model"
)

// Service is all that differs between one chat service and another.
type Service struct {
	Kind   model.ChatKind
	Label  string
	Steps  []string // how to set it up, in a few short sentences
	ForOne string   // how to keep the messages to oneself, if the steps lead to a shared room
	Fields []Field  // what its form asks for
	// UsesBot is set if the administrator's bot writes to a person, who then types no address. A webhook cannot use it.
	UsesBot bool
	// IsPublic is set if anyone who knows the name of an address can read what is sent there.
	IsPublic bool
	Pace     Pace

	check    func(model.ChatAddress) (model.ChatAddress, error)
	complete func(model.ChatAddress, Caller) (model.ChatAddress, error)
	write    func(model.ChatAddress, model.ChatMessage) Request
	read     func(Answer) Outcome
}

// Field is a part of an address that a person types.
type Field struct {
	Name        string // url, token or room, as in the API
	Label       string
	Hint        string
	Placeholder string
	IsOptional  bool
}

// Services is the table of services, in the order in which they are offered.
var Services = []*Service{ntfy, telegram, matrix, slack, mattermost, discord, teams, slackDM}

// Of is a kind's row, or nil if it has none.
func Of(kind model.ChatKind) *Service {
	if i := slices.IndexFunc(Services, func(s *Service) bool { return s.Kind == kind }); i >= 0 {
		return Services[i]
	}
	return nil
}

// Name is the service in a sentence about what it answered. Label may also say how it is reached.
func (s *Service) Name() string {
	if s.UsesBot {
		return slackLabel
	}
	return s.Label
}

// Check makes the checks on a typed address that need no network, and returns it in canonical form, always
// with a URL. A refusal is a model.Invalid that names the field and quotes no secret. The address guard is the caller's job.
func (s *Service) Check(to model.ChatAddress) (model.ChatAddress, error) {
	to, err := s.checkFields(to)
	if err != nil {
		return model.ChatAddress{}, err
	}
	return s.check(to)
}

// Complete asks the service for what a checked address still lacks, such as the id of a room
// that was given by name. Most addresses need no request. A refusal is a model.Invalid.
func (s *Service) Complete(to model.ChatAddress, call Caller) (model.ChatAddress, error) {
	if s.complete == nil {
		return to, nil
	}
	return s.complete(to, call)
}

// Write makes the request that sends a message to a complete address. The same input always gives the same bytes.
func (s *Service) Write(to model.ChatAddress, m model.ChatMessage) Request {
	return s.write(to, tidy(m))
}

// Read says what the service's answer to such a request means.
func (s *Service) Read(answer Answer) Outcome {
	outcome := s.read(answer)
	if outcome.Fate != Taken {
		outcome.Wait = max(outcome.Wait, answer.retryAfter())
	}
	return outcome
}

// Request is one HTTP request to a service.
type Request struct {
	Method string
	URL    string
	Header http.Header // with the content type, and any authorization
	Body   []byte
}

// Answer is what a service answered.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte // its start
	At     time.Time
}

// Caller makes a request. Its error is a clause for the person who typed the address, such as "could not be reached: …".
type Caller func(Request) (Answer, error)

// Fate is what became of a message.
type Fate int

// The fates.
const (
	Taken        Fate = iota
	Limited           // the service asks Belfry to slow down
	Down              // nothing gets through now, or something other than the service answered
	Broke             // the service failed on this message, and may take it later
	Refused           // it will never take this message, but may take others
	Unauthorized      // it does not accept the token
	Gone              // the address has been deleted, or no longer takes Belfry's messages
)

// Outcome is the meaning of an answer.
type Outcome struct {
	Fate Fate
	// Problem is a clause that follows the service's name, such as "says that the channel is archived". It holds no secret.
	Problem string
	// Wait is how long the service wants to be left alone. It may say so when it takes a message, too.
	// It is zero if the service does not say.
	Wait time.Duration
}

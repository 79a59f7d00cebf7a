// Package payload writes the bodies of outbound webhooks. Receivers are
// written against these names: add to them freely, and rename or remove nothing.
package payload

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"encoding/json"
	"strings"

	"belfry/app/model"
)

// Envelope is the body of every event, and of a ping. No field is ever absent.
type Envelope struct {
	ID          string          `json:"id"`
	Event       model.EventKind `json:"event"`
	Action      string          `json:"action"`
	DeliveredAt string          `json:"delivered_at"`
	Message     string          `json:"message"`
	Repository  *Repository     `json:"repository"`
	Sender      *Sender         `json:"sender"`
	Subject     *Subject        `json:"subject"`
	Details     json.RawMessage `json:"details"`
}

// Repository is where the event happened. Its names are as Belfry's paths and API have them.
type Repository struct {
	ID       model.RepoID `json:"id"`
	Owner    string       `json:"owner"`
	Name     string       `json:"name"`
	FullName string       `json:"full_name"`
	Private  bool         `json:"private"`
	URL      string       `json:"url"`
}

// Sender is who did it.
type Sender struct {
	ID    model.PersonID `json:"id"`
	Login string         `json:"login"`
	Bot   bool           `json:"bot"`
}

// Subject is the thread, as the event left it.
type Subject struct {
	Type     string         `json:"type"`
	ID       model.ThreadID `json:"id"`
	Number   int64          `json:"number"`
	Title    string         `json:"title"`
	State    model.State    `json:"state"`
	URL      string         `json:"url"`
	ForgeURL *string        `json:"forge_url"`
}

// Of transcribes an event, told by message, under a new id.
func Of(event model.Event, message string) Envelope {
	thread := event.Thread
	envelope := newEnvelope(event.Kind, message, thread.Repo, event.Actor, event.CreatedAt)
	envelope.Subject = &Subject{
		Type: thread.Kind.String(), ID: thread.ID, Number: thread.Number, Title: thread.Title,
		State: thread.State, URL: thread.Path(), ForgeURL: orNull(thread.ForgeURL),
	}
	envelope.Details = detailsOf(event)
	return envelope
}

// Ping tries out the webhook of owner. An organization's has no repo.
func Ping(hookID int64, owner string, repo model.Repo, sender model.Person, now model.Time) Envelope {
	envelope := newEnvelope(model.Ping, sender.Login+" tested a webhook of "+owner, repo, sender, now)
	envelope.Details = marshal(pingDetails{HookID: hookID})
	return envelope
}

// JSON is the envelope's bytes.
func (e Envelope) JSON() []byte { return marshal(e) }

func newEnvelope(kind model.EventKind, message string, repo model.Repo, sender model.Person, now model.Time) Envelope {
	envelope := Envelope{
		ID: NewEventID(now), Event: kind, Action: string(kind[strings.Index(string(kind), ":")+1:]),
		DeliveredAt: now.String(), Message: message,
	}
	if repo.ID != 0 {
		owner, name, _ := strings.Cut(repo.Slug, "/")
		envelope.Repository = &Repository{
			ID: repo.ID, Owner: owner, Name: name, FullName: repo.Slug, Private: repo.IsPrivate, URL: repo.Path(),
		}
	}
	if sender.ID != 0 {
		envelope.Sender = &Sender{ID: sender.ID, Login: sender.Login, Bot: sender.IsBot}
	}
	return envelope
}

var crockford = base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ")

// NewEventID is a ULID. A row's number would not do: after a restore from
// backup it could name a second event, which receivers would drop as a repeat.
func NewEventID(now model.Time) string {
	var bits [20]byte // 128 bits, led by zeros so that base32's groups align with the end
	binary.BigEndian.PutUint64(bits[2:], uint64(now))
	rand.Read(bits[10:])
	return "evt_" + crockford.EncodeToString(bits[:])[6:]
}

func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// marshal is for this package's own types, which always encode.
func marshal[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

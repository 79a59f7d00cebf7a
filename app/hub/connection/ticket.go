package connection

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"time"

	"belfry/app/model"
)

// TicketLifetime is how long someone has for each step of a sign-in through a forge.
const TicketLifetime = 15 * time.Minute

// Ticket is the sealed state of a sign-in through a forge. The browser holds
// it, so that a stranger who starts one causes no write.
type Ticket string

var errStaleSignIn = model.Refuse(model.KindUnauthorized, "This sign-in has expired, or was started in another browser or at another address. Start it again.")

type ticketOf[T any] struct {
	Kind      string // keeps one step's ticket from passing for another's
	Value     T
	ExpiresAt model.Time
}

func issueTicket[T any](f *Forges, value T) (Ticket, error) {
	text, err := json.Marshal(ticketOf[T]{reflect.TypeFor[T]().Name(), value, f.db.Now().Add(TicketLifetime)})
	return Ticket(base64.RawURLEncoding.EncodeToString(f.keys.Seal(string(text)))), err
}

func readTicket[T any](f *Forges, ticket Ticket) (value T, err error) {
	// Whatever fails to decode or unseal leaves no text, which is no JSON.
	sealed, _ := base64.RawURLEncoding.DecodeString(string(ticket))
	text, _ := f.keys.Unseal(sealed)
	var read ticketOf[T]
	if json.Unmarshal([]byte(text), &read) != nil || read.Kind != reflect.TypeFor[T]().Name() || read.ExpiresAt <= f.db.Now() {
		return value, errStaleSignIn
	}
	return read.Value, nil
}

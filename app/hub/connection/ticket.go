package connection

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"belfry/app/model"
)

// TicketLifetime is how long someone has for each step of a sign-in through a forge.
const TicketLifetime = 15 * time.Minute

// Ticket is the sealed state of a sign-in through a forge. The browser holds
// it, so that a stranger who starts one causes no write.
type Ticket string

var errStaleSignIn = model.Refuse(model.KindUnauthorized, "This sign-in has expired, or was started in another browser or at another address. Start it again.")

// ticketState is what a ticket carries through one step of a sign-in.
type ticketState interface {
	// ticketKind names the step, so that one step's ticket cannot be used for another.
	ticketKind() string
}

type ticketOf[T ticketState] struct {
	Kind      string
	Value     T
	ExpiresAt model.Time
}

func issueTicket[T ticketState](f *Forges, value T) (Ticket, error) {
	text, err := json.Marshal(ticketOf[T]{value.ticketKind(), value, f.db.Now().Add(TicketLifetime)})
	if err != nil {
		return "", fmt.Errorf("encode a sign-in ticket: %w", err)
	}
	return Ticket(base64.RawURLEncoding.EncodeToString(f.keys.Seal(string(text)))), nil
}

func readTicket[T ticketState](f *Forges, ticket Ticket) (value T, err error) {
	// A ticket that cannot be decoded or unsealed gives empty text, which is refused below as bad JSON.
	sealed, _ := base64.RawURLEncoding.DecodeString(string(ticket))
	text, _ := f.keys.Unseal(sealed)
	var read ticketOf[T]
	if json.Unmarshal([]byte(text), &read) != nil || read.Kind != value.ticketKind() || read.ExpiresAt <= f.db.Now() {
		return value, errStaleSignIn
	}
	return read.Value, nil
}

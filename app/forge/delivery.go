package forge

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"belfry/app/model"
)

// Adapter reads one forge's webhooks.
type Adapter interface {
	// Verify checks that the request was sent with the secret, and gives its JSON.
	Verify(header http.Header, body []byte, secret string) (payload []byte, err error)
	// Translate says what a verified payload means. An event that Belfry does
	// not use is a delivery without changes.
	Translate(header http.Header, payload []byte) (Delivery, error)
}

// Delivery is what one webhook request said.
type Delivery struct {
	ID      string // the forge's, to find it again in the forge's own log
	Event   string // in the forge's words: "pull_request opened"
	Changes []Change
	// NeedsSync is set when members, teams or repositories may have changed.
	NeedsSync bool
	// ChangedRepo is the id of the repository whose access may have changed, if the webhook names one.
	ChangedRepo int64
	Removal     Removal // zero if it takes nothing away
}

// ErrSignature refuses a request that was not sent with the connection's secret.
var ErrSignature = model.Refuse(model.KindUnauthorized,
	"the signature is missing or does not match this connection's secret")

// Signed tells, in constant time, whether signature is the HMAC-SHA256 of
// message in hex.
func Signed(message []byte, secret, signature string) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(message)
	given, err := hex.DecodeString(strings.TrimSpace(signature))
	if err != nil {
		return false
	}
	return hmac.Equal(given, mac.Sum(nil))
}

// Payload is the JSON in a body, which is either that JSON or a form with the field payload.
// It goes by the body and not by Content-Type, since a client such as curl labels any body
// as a form.
func Payload(body []byte) []byte {
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		return body
	}
	for field := range bytes.SplitSeq(body, []byte("&")) {
		if value, found := bytes.CutPrefix(field, []byte("payload=")); found {
			if payload, ok := unescapeForm(value); ok {
				return payload
			}
			break
		}
	}
	return body
}

// unescapeForm is url.QueryUnescape for bytes. Going through strings would copy a payload of 25 MB three times.
func unescapeForm(value []byte) (plain []byte, ok bool) {
	plain = make([]byte, 0, max(len(value)-2*bytes.Count(value, []byte("%")), 0))
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '+':
			plain = append(plain, ' ')
		case '%':
			if i+3 > len(value) {
				return nil, false
			}
			var err error
			if plain, err = hex.AppendDecode(plain, value[i+1:i+3]); err != nil {
				return nil, false
			}
			i += 2
		default:
			plain = append(plain, value[i])
		}
	}
	return plain, true
}

// Decode reads a payload into the struct that into points to.
func Decode[T any](payload []byte, into *T) error {
	err := json.Unmarshal(payload, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return model.Refuse(model.KindUnreadable, "the body is not the JSON of an event: %s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	if err != nil {
		return model.Refuse(model.KindUnreadable, "the body is not the JSON of an event: %v", err)
	}
	return nil
}

// EventName joins a forge's name for an event and its action, if it has one.
func EventName(kind, action string) string { return strings.TrimSpace(kind + " " + action) }

// Map converts each item of a forge's list. Nil stays nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	return model.Map(items, convert)
}

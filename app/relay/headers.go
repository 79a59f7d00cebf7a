package relay

import (
	"crypto/hmac"
	"encoding/hex"
	"hash"
	"net/http"
	"slices"
	"strings"
)

// contentHeaders are passed on for every forge.
var contentHeaders = []string{"Content-Type", "User-Agent"}

// OwnsHeader tells whether passing a webhook on or signing it may set this header, or the forge's receivers take it for the forge's.
func (f *Forge) OwnsHeader(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(f.headers, func(own string) bool { return strings.EqualFold(own, name) }) ||
		slices.ContainsFunc(f.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// pick copies headers by their whole names, so that a signature or token that a forge adds one day is not passed on.
func pick(header http.Header, names []string) http.Header {
	picked := http.Header{}
	for _, name := range names {
		if value := clip(header.Get(name), maxText); value != "" {
			picked.Set(name, value)
		}
	}
	return picked
}

// Spell gives picked headers with their names as the forge writes them. Go would
// send X-Github-Event, which a receiver that compares names exactly does not find.
func (f *Forge) Spell(header http.Header) http.Header {
	spelled := make(http.Header, len(header))
	for _, name := range f.headers {
		if values := header.Values(name); values != nil {
			spelled[name] = values
		}
	}
	return spelled
}

func hexMAC(algorithm func() hash.Hash, secret string, message []byte) string {
	mac := hmac.New(algorithm, []byte(secret))
	mac.Write(message)
	return hex.EncodeToString(mac.Sum(nil))
}

package send

import (
	"bytes"
	"crypto/ecdh"
	"encoding/base64"
	"errors"
	"net/mail"
	"net/url"
	"strings"

	webpush "github.com/SherClockHolmes/webpush-go"

	"belfry/app/model"
)

const authSecretSize = 16

// VAPID is how Belfry identifies itself to push services (RFC 8292).
type VAPID struct {
	PublicKey  string
	PrivateKey string
	Subject    string // whom a push service can contact: a mail address or an https URL
}

// NewVAPID makes a new pair of keys.
func NewVAPID() (v VAPID, err error) {
	v.PrivateKey, v.PublicKey, err = webpush.GenerateVAPIDKeys()
	return v, err
}

func (v VAPID) parse() (VAPID, error) {
	private, err := ecdh.P256().NewPrivateKey(decodeKey(v.PrivateKey))
	if err != nil {
		return v, errors.New("VAPID_PRIVATE_KEY: is missing or is not a key; `belfry push-keys` makes a pair")
	}
	public := private.PublicKey().Bytes()
	if !bytes.Equal(public, decodeKey(v.PublicKey)) {
		return v, errors.New("VAPID_PUBLIC_KEY: is missing or does not belong to VAPID_PRIVATE_KEY; `belfry push-keys` makes a pair")
	}
	v.PrivateKey, v.PublicKey = encodeKey(private.Bytes()), encodeKey(public)

	if site, err := url.Parse(v.Subject); err == nil && site.Scheme == "https" && site.Host != "" {
		v.Subject = site.String()
		return v, nil
	}
	address, err := mail.ParseAddress(strings.TrimPrefix(strings.ToLower(v.Subject), "mailto:"))
	if err != nil {
		return v, errors.New("VAPID_SUBJECT: must be a mail address or an https:// URL at which a push service can reach you")
	}
	v.Subject = "mailto:" + address.Address
	return v, nil
}

func parseBrowserKeys(b model.Browser) (model.Browser, error) {
	public, auth := decodeKey(b.P256dh), decodeKey(b.Auth)
	if _, err := ecdh.P256().NewPublicKey(public); err != nil {
		return b, model.Invalid("keys.p256dh", "must be the browser's P-256 public key: 65 bytes in base64url")
	}
	if len(auth) != authSecretSize {
		return b, model.Invalid("keys.auth", "must be the browser's secret: %d bytes in base64url", authSecretSize)
	}
	b.P256dh, b.Auth = encodeKey(public), encodeKey(auth)
	return b, nil
}

var toBase64URL = strings.NewReplacer("+", "-", "/", "_", "=", "")

// decodeKey takes either alphabet of base64, padded or not. Anything else gives no bytes.
func decodeKey(text string) []byte {
	key, err := base64.RawURLEncoding.DecodeString(toBase64URL.Replace(strings.TrimSpace(text)))
	if err != nil {
		return nil
	}
	return key
}

func encodeKey(key []byte) string { return base64.RawURLEncoding.EncodeToString(key) }

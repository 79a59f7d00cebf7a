package pushtest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"belfry/app/model"
)

// Push is one request to the service.
type Push struct {
	Header http.Header
	Body   []byte // encrypted
	to     *Browser
}

// Text decrypts the body as a browser does (RFC 8291).
func (p Push) Text() string {
	s := p.to.service
	s.t.Helper()
	derive := func(secret, salt []byte, info string, size int) []byte {
		key, err := hkdf.Key(sha256.New, secret, salt, info, size)
		s.must(err)
		return key
	}
	salt, senderKey, record := p.Body[:16], p.Body[21:86], p.Body[86:]
	sender, err := ecdh.P256().NewPublicKey(senderKey)
	s.must(err)
	shared, err := p.to.Key.ECDH(sender)
	s.must(err)
	material := derive(shared, p.to.Secret, "WebPush: info\x00"+string(p.to.Key.PublicKey().Bytes())+string(senderKey), 32)
	block, err := aes.NewCipher(derive(material, salt, "Content-Encoding: aes128gcm\x00", 16))
	s.must(err)
	gcm, err := cipher.NewGCM(block)
	s.must(err)
	padded, err := gcm.Open(nil, derive(material, salt, "Content-Encoding: nonce\x00", 12), record, nil)
	s.must(err)
	return string(bytes.TrimSuffix(bytes.TrimRight(padded, "\x00"), []byte{2}))
}

// Payload is the decrypted body, decoded.
func (p Push) Payload() (payload model.PushPayload) {
	p.to.service.t.Helper()
	p.to.service.must(json.Unmarshal([]byte(p.Text()), &payload))
	return payload
}

// Verify checks that the request has a VAPID token for this service, signed
// with the given key and not expired (RFC 8292), and returns its subject.
func (p Push) Verify(publicKey string) string {
	s := p.to.service
	s.t.Helper()
	text, named, _ := strings.Cut(strings.TrimPrefix(p.Header.Get("Authorization"), "vapid t="), ", k=")
	if named != publicKey {
		s.t.Fatalf("the push names the key %q, want %q", named, publicKey)
	}
	point, err := base64.RawURLEncoding.DecodeString(publicKey)
	s.must(err)
	key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	s.must(err)
	token, err := jwt.Parse(text, func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithValidMethods([]string{"ES256"}), jwt.WithAudience(s.URL), jwt.WithExpirationRequired())
	s.must(err)
	subject, err := token.Claims.GetSubject()
	s.must(err)
	return subject
}

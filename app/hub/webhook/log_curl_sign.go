package webhook

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strings"

	"belfry/app/relay"
)

// The shell's own functions for the signatures. openssl drops the end of base64 that lacks its padding, so that is added.
const (
	curlHexHMAC     = `hex_hmac() { openssl dgst -"$1" -hmac "${SECRET}" | sed 's/.* //'; }`
	curlStandardKey = `key() { case $SECRET in
  whsec_*) echo "${SECRET#whsec_}===" | fold -w4 | grep '^[^=]...' | openssl base64 -d;;
  *) printf %s "${SECRET}";;
esac; }`
	curlStandardSignature = `signature=$({ printf %s "$id.$now."; body; } |
  openssl dgst -sha256 -mac HMAC -macopt "hexkey:$(key | od -An -v -tx1 | tr -d ' \n')" -binary | openssl base64)`
)

// signStandard has the command sign as Standard Webhooks does, at the time that it is run. It returns the secret's placeholder.
func (c *curl) signStandard() (secret string) {
	secret = c.variable("SECRET", "the webhook's secret")
	c.setUp = append(c.setUp, curlStandardKey, "id="+c.delivery.ID+" now=$(date +%s)", curlStandardSignature)
	c.header.Set("Webhook-Id", c.expansion("$id"))
	c.header.Set("Webhook-Timestamp", c.expansion("$now"))
	c.header.Set("Webhook-Signature", "v1,"+c.expansion("$signature"))
	return secret
}

func (c *curl) hexHMAC(part BodyPart, algorithm string) string {
	if !c.hasHexHMAC {
		c.setUp, c.hasHexHMAC = append(c.setUp, curlHexHMAC), true
	}
	return c.expansion("$(" + string(part) + " | hex_hmac " + algorithm + ")")
}

// signAsForge learns the forge's scheme from how it signs a sample, so that package relay alone knows the headers.
func (c *curl) signAsForge(request relay.Request, secret string) {
	sample := relay.Request{Header: request.Header, Body: []byte(WholeBody), Payload: []byte(WholeBody)}
	if !bytes.Equal(request.Body, request.Payload) {
		sample.Payload = []byte(FormPayload)
	}
	signsPayload := false
	for name, values := range c.forge.Sign(sample, secret) {
		value := values[0]
		for algorithm, newHash := range map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New} {
			for _, part := range []BodyPart{WholeBody, FormPayload} {
				mac := hmac.New(newHash, []byte(secret))
				mac.Write([]byte(part))
				if prefix, isSigned := strings.CutSuffix(value, hex.EncodeToString(mac.Sum(nil))); isSigned {
					value, signsPayload = prefix+c.hexHMAC(part, algorithm), signsPayload || part == FormPayload
				}
			}
		}
		c.header.Set(name, value)
	}
	if signsPayload {
		c.define(FormPayload, request.Payload)
	}
}

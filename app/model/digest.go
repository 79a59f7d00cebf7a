package model

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Digest stands for what a page showed, so that a form or a poll can say what that was without repeating it.
type Digest string

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// DigestOf digests some texts. It ignores what a browser changes in a field that nobody touched:
// the kind of line end, and those at the start.
func DigestOf(texts ...string) Digest {
	hash := sha256.New()
	for _, text := range texts {
		hash.Write([]byte(strings.TrimLeft(lineEnds.Replace(text), "\n") + "\x00"))
	}
	return Digest(hex.EncodeToString(hash.Sum(nil)[:8]))
}

// EditedText is a field as its form sent it, with the text that it held when the form was drawn.
type EditedText struct {
	Typed string
	Seen  Digest // empty if the sender did not say, and then means to replace whatever is stored
}

// IsChanged tells whether the person changed the field.
func (e EditedText) IsChanged() bool { return DigestOf(e.Typed) != e.Seen }

// Overwrites tells whether saving the field would replace a text that the person has not seen.
func (e EditedText) Overwrites(stored string) bool {
	now := DigestOf(stored)
	return e.Seen != "" && e.IsChanged() && now != e.Seen && now != DigestOf(e.Typed)
}

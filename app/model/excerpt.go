package model

import (
	"database/sql/driver"
	"slices"
)

// Excerpt is a short passage of plain prose from a comment, a review or a description. The zero value is none.
type Excerpt struct {
	Author string // a login
	Text   string // on one line, and at most MaxExcerpt characters
	URL    string // of the whole text: on its forge, or a path in Belfry
	// IsMention is set under an inbox line if the text mentions its reader, or a team of theirs.
	IsMention bool
}

// Passage is a part of a text's prose, as in Excerpt.Text, with the names that are mentioned there.
type Passage struct {
	Text  string   `json:"text"`
	Names Mentions `json:"names,omitempty"`
}

// Passages are what is cut from one text, in its order. The first is its start.
type Passages []Passage

// AddressedPassage is a passage with the accounts that its names stand for.
type AddressedPassage struct {
	Text  string   `json:"text"`
	Users []UserID `json:"users,omitempty"`
}

// AddressedPassages are what is stored of one text. The first is for everyone who is in no other.
type AddressedPassages []AddressedPassage

// For is the text that someone is shown. It is empty if there is none.
func (p AddressedPassages) For(user UserID) string {
	if len(p) == 0 {
		return ""
	}
	return p[max(0, slices.IndexFunc(p, func(passage AddressedPassage) bool { return slices.Contains(passage.Users, user) }))].Text
}

// Equal tells whether both show everyone the same.
func (p AddressedPassages) Equal(other AddressedPassages) bool {
	return slices.EqualFunc(p, other, func(a, b AddressedPassage) bool { return a.Text == b.Text && slices.Equal(a.Users, b.Users) })
}

// Value implements driver.Valuer.
func (p AddressedPassages) Value() (driver.Value, error) {
	return jsonValue(append(AddressedPassages{}, p...))
}

// Scan implements sql.Scanner.
func (p *AddressedPassages) Scan(src any) error { return scanJSON(p, src) }

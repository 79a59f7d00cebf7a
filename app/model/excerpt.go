package model

// Excerpt is a short passage of plain prose from a comment, a review or a description. The zero value is none.
type Excerpt struct {
	Author string // a login
	Text   string // on one line, and at most MaxExcerpt characters
	URL    string // of the whole text: on its forge, or a path in Belfry
}

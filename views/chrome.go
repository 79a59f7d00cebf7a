// Package views draws Belfry's pages from plain values. The kit_ files hold the
// components that all pages share.
package views

import (
	"net/url"
	"strconv"
	"strings"

	"belfry/app/model"
)

// Chrome is what every page needs beside its own content.
type Chrome struct {
	Title   string
	Section Section
	User    model.User // zero when signed out
	Unread  int
	Now     model.Time
	Flash   string // says what the last action did
	Undo    Undo
	Query   url.Values // of the page's address
}

// Section is the link in the header that a page belongs under.
type Section int

// The sections.
const (
	NoSection Section = iota
	InInbox
	InReviews
	InRepos
	InSettings
	InAdmin
)

// Undo is the button of a toast that takes an action back. The zero value is no button.
type Undo struct{ Label, Action string }

// MaxBadge is the highest count that is written out; a higher one reads "999+".
const MaxBadge = 999

// BadgeText is a count of unread lines as the header shows it: nothing for none.
func BadgeText(count int) string {
	switch {
	case count == 0:
		return ""
	case count > MaxBadge:
		return strconv.Itoa(MaxBadge) + "+"
	default:
		return strconv.Itoa(count)
	}
}

func (c Chrome) signedIn() bool { return c.User.ID != 0 }

func (c Chrome) tabTitle() string {
	title := "Belfry"
	if c.Title != "" {
		title = c.Title + " · Belfry"
	}
	if c.Unread > 0 {
		return "(" + BadgeText(c.Unread) + ") " + title
	}
	return title
}

func withQuery(path string, query url.Values) string {
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

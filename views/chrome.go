// Package views draws Belfry's pages from plain values. The kit_ files hold the
// components that all pages share.
package views

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"belfry/app/model"
)

// Chrome is what every page needs beside its own content.
type Chrome struct {
	Title   string
	Section string     // lights a link in the header: inbox, reviews, repos, settings or admin
	User    model.User // zero when signed out
	Unread  int
	Now     model.Time
	Flash   string // says what the last action did
	Undo    Undo
	Query   url.Values // of the page's address
}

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

// InPlace makes an ordinary form instant. htmx submits it, follows the
// redirect and merges the page that comes back into this one, so that scroll,
// focus and address stay, and the handler need know nothing of htmx. A page's
// requests go one at a time, so that no answer overtakes a later one.
var InPlace = templ.Attributes{"hx-boost": `swap:"innerMorph show:none" push:false`, "hx-sync": "body:queue all"}

// AutoSave is InPlace for a form that is sent as soon as its control changes. After Back, the
// browser must not put an earlier choice into it, since that would look saved.
var AutoSave = templ.Attributes{"hx-boost": InPlace["hx-boost"], "hx-sync": InPlace["hx-sync"], "data-autosubmit": true, "autocomplete": "off"}

// refreshing makes an element redraw itself, from the same part of the page at path. If that page is gone, it shows so.
func refreshing(path, part string, seconds int) templ.Attributes {
	return templ.Attributes{
		"hx-get": path, "hx-trigger": fmt.Sprintf("every %ds", seconds), "hx-select": part, "hx-swap": "outerMorph",
		"hx-status:404": "target:main select:main swap:outerHTML",
	}
}

// Navigate is InPlace for a link or a GET form, whose address goes into the history.
var Navigate = templ.Attributes{"hx-boost": `swap:"innerMorph show:none"`}

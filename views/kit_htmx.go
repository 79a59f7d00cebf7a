package views

import (
	"fmt"

	"github.com/a-h/templ"
)

// InPlace makes an ordinary form instant. htmx submits it, follows the
// redirect and merges the page that comes back into this one, so that scroll,
// focus and address stay, and the handler need know nothing of htmx. A page's
// requests go one at a time, so that no answer overtakes a later one.
var InPlace = templ.Attributes{"hx-boost": `swap:"innerMorph show:none" push:false`, "hx-sync": "body:queue all"}

// AutoSave is InPlace for a form that is sent as soon as its control changes. After Back, the
// browser must not put an earlier choice into it, since that would look saved.
var AutoSave = templ.Attributes{"hx-boost": InPlace["hx-boost"], "hx-sync": InPlace["hx-sync"], "data-autosubmit": true, "autocomplete": "off"}

// Navigate is InPlace for a link or a GET form, whose address goes into the history.
var Navigate = templ.Attributes{"hx-boost": `swap:"innerMorph show:none"`}

// refreshing makes an element redraw itself, from the same part of the page at path. If that page is gone, it shows so.
func refreshing(path, part string, seconds int) templ.Attributes {
	return templ.Attributes{
		"hx-get": path, "hx-trigger": fmt.Sprintf("every %ds", seconds), "hx-select": part, "hx-swap": "outerMorph",
		"hx-status:404": "target:main select:main swap:outerHTML",
	}
}

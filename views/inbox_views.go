package views

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
)

// viewKeys is how many views, the first, have a number key.
const viewKeys = 9

// openView is the saved view whose filter the inbox is searched for, if there is one.
func (p InboxPage) openView() (view model.View, ok bool) {
	at := slices.IndexFunc(p.Views, func(view model.CountedView) bool { return view.Filter == p.Filter.Query })
	if at < 0 || p.Filter.Box != model.BoxInbox {
		return view, false
	}
	return p.Views[at].View, true
}

func (p InboxPage) searchLabel() string {
	if view, ok := p.openView(); ok {
		return view.Name
	}
	return "“" + p.Filter.Query + "”"
}

func viewCount(view model.CountedView) string {
	if view.MayBeMore {
		return strconv.Itoa(view.Unread) + "+"
	}
	return BadgeText(view.Unread)
}

// wholeSearch fills in a form with the search, and with the page's other filters that the language can say.
func (p InboxPage) wholeSearch() url.Values {
	var terms []string
	add := func(when bool, key filter.Key, value string) {
		if when {
			terms = append(terms, string(key)+":"+filter.Quote(value))
		}
	}
	add(p.Filter.Reason != 0, filter.Reason, p.Filter.Reason.String())
	add(p.Filter.Repo != "", filter.Repo, p.Filter.Repo)
	add(p.Filter.Finished, filter.Is, filter.Closed)
	terms = append(terms, model.Map(strings.Fields(p.Filter.Search), filter.QuoteWord)...)
	return url.Values{"filter": {filter.Clean(strings.Join(append(terms, p.Filter.Query), " "))}}
}

// wholeViewAction is action for all that the filter shows. It says how many that is, since a search can come to find more.
func (p InboxPage) wholeViewAction(action model.TriageAction, all string) string {
	if p.Filter.Query == "" {
		return p.action(action, "all", all)
	}
	return p.action(action, "all", all, "found", strconv.Itoa(p.listed()))
}

// listed is the number of lines on all pages of the list.
func (p InboxPage) listed() int { return model.CountLines(p.Matches) - model.CountLines(p.Arrivals) }

// canClearSearch tells whether to offer Done for all that a search finds. The other boxes may hold lines that are done already.
func (p InboxPage) canClearSearch() bool {
	return p.Filter.Query != "" && p.listed() > 0 && (p.Filter.Box == model.BoxInbox || p.Filter.Box == model.BoxSnoozed)
}

// markMatchesLabel names an action on all that a search finds.
func markMatchesLabel(count int, state string) string {
	if count == 1 {
		return "Mark 1 match " + state
	}
	return "Mark " + strconv.Itoa(count) + " matches " + state
}

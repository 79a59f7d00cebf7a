package router

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"belfry/app/filter"
	"belfry/app/input"
	"belfry/app/model"
)

const maxSearch = 200 // characters

// ParseInboxFilter reads the filters of the API. An empty value is no filter.
func ParseInboxFilter(values url.Values) (f model.InboxFilter, err error) {
	if f, err = ParseInboxSearch(values); err == nil {
		_, err = filter.Parse("filter", f.Query)
	}
	return f, err
}

// ParseInboxSearch is ParseInboxFilter for pages, where a term with a mistake is searched as words.
// If only the search is refused, it returns all the filters with the error.
func ParseInboxSearch(values url.Values) (f model.InboxFilter, err error) {
	get := func(name string) string { return strings.TrimSpace(values.Get(name)) }
	f.Box, err = input.Choose("box", cmp.Or(get("box"), "inbox"), model.BoxInbox, model.BoxSaved, model.BoxSnoozed, model.BoxDone)
	if err != nil {
		return f, err
	}
	if f.Reason, err = parseReason(get("reason")); err != nil {
		return f, err
	}
	f.Repo, f.Search = cmp.Or(get("repo"), get("repository")), input.OneLine(get("q"))
	if n := utf8.RuneCountInString(f.Search); n > maxSearch {
		return f, model.Invalid("q", "has %d characters; the limit is %d", n, maxSearch)
	}
	for name, flag := range map[string]*bool{"unread": &f.Unread, "muted": &f.Muted, "finished": &f.Finished} {
		if *flag, err = strconv.ParseBool(cmp.Or(input.Keyword(get(name)), "false")); err != nil {
			return f, model.Invalid(name, "must be true or false, not %.40q", get(name))
		}
	}
	f.Unmuted = get("muted") != "" && !f.Muted
	f.Query = filter.Clean(get("filter"))
	_, _, err = filter.ParseSearch("filter", f.Query)
	return f, err
}

func parseReason(text string) (model.Reason, error) {
	if text == "" {
		return 0, nil
	}
	var names []string
	for _, reason := range model.AllReasons {
		if reason.String() == input.Keyword(text) {
			return reason, nil
		}
		names = append(names, reason.String())
	}
	_, err := input.Choose("reason", text, names...)
	return 0, err
}

// InboxView is the filter and the page that the address names.
func (r *Request) InboxView() (model.InboxFilter, model.Paging, error) {
	filter, err := ParseInboxFilter(r.QueryParams())
	if err != nil {
		return filter, model.Paging{}, err
	}
	paging, err := r.Paging()
	return filter, paging, err
}

// ParseThrough reads the newest inbox position that an action may change, so that lines
// which arrived after the list was read are left alone. Empty text gives 0, for no limit.
func ParseThrough(text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	through, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil || through < 1 {
		return 0, model.Invalid("through", "must be the value of newest from a list")
	}
	return through, nil
}

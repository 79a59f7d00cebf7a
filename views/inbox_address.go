package views

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
)

// InboxURL is the address of a new list of the lines that a filter picks.
func InboxURL(f model.InboxFilter, cursor int64) string {
	return withQuery("/notifications", inboxQuery(f, cursor))
}

func inboxQuery(f model.InboxFilter, cursor int64) url.Values {
	query := url.Values{}
	set := func(when bool, name, value string) {
		if when {
			query.Set(name, value)
		}
	}
	set(f.Box != model.BoxInbox, "box", string(f.Box))
	set(f.Reason != 0, "reason", f.Reason.String())
	set(f.Repo != "", "repo", f.Repo)
	set(f.Search != "", "q", f.Search)
	set(f.Query != "", "filter", f.Query)
	set(f.Unread, "unread", "true")
	set(f.Muted || f.Unmuted, "muted", strconv.FormatBool(f.Muted))
	set(f.Finished, "finished", "true")
	set(cursor != 0, "cursor", strconv.FormatInt(cursor, 10))
	return query
}

// InboxView is one page of a list that is already open.
type InboxView struct {
	Filter model.InboxFilter
	Cursor int64
	List   model.InboxList
	At     model.ThreadID // the line to scroll to. Without scripts, every action loads the page anew
}

// URL is the address that draws the same list again.
func (v InboxView) URL() string { return v.urlWith(url.Values{}) }

// URLAfter is where an action on some threads leads. It scrolls to the line above them, since they may have left the list.
func (v InboxView) URLAfter(triage model.Triage, threads []model.ThreadID) string {
	if first := slices.IndexFunc(v.List.Places, func(place model.InboxPlace) bool { return slices.Contains(threads, place.Thread) }); first > 0 {
		v.At = v.List.Places[first-1].Thread
	}
	if triage.ID == 0 {
		return v.URL()
	}
	return v.urlWith(url.Values{"did": {strconv.FormatInt(triage.ID, 10)}})
}

// query names the view and its list.
func (v InboxView) query() url.Values {
	query := inboxQuery(v.Filter, v.Cursor)
	if v.List.Through != 0 {
		query.Set("through", strconv.FormatInt(v.List.Through, 10))
		query.Set("list", formatInboxList(v.List))
	}
	if len(v.List.Kept) > 0 && filter.IsOfUnread(v.Filter) {
		query.Set("kept", strings.Join(model.Map(v.List.Kept, model.ThreadID.String), "."))
	}
	return query
}

// PanePath is the page on which a thread is read.
func PanePath(thread model.ThreadID) string { return "/notifications/thread/" + thread.String() }

// paneURL is PanePath with the way back to this list.
func (v InboxView) paneURL(thread model.ThreadID) string {
	return withQuery(PanePath(thread), v.withoutPlaces().query())
}

func (v InboxView) urlWith(query url.Values) string {
	maps.Copy(query, v.query())
	if v.At == 0 {
		return withQuery("/notifications", query)
	}
	query.Set("at", v.At.String())
	return withQuery("/notifications", query) + "#line-" + v.At.String()
}

// withoutPlaces has a short address. A line with news then leaves the list until the person asks for what is new.
func (v InboxView) withoutPlaces() InboxView {
	v.List.Places = nil
	return v
}

const listBase = 36

// formatInboxList writes all of a list but Through, as numbers between dots: AfterTriage, then each place's thread and position.
func formatInboxList(list model.InboxList) string {
	numbers := []int64{list.AfterTriage}
	for _, place := range list.Places {
		numbers = append(numbers, int64(place.Thread), place.Position)
	}
	return strings.Join(model.Map(numbers, func(n int64) string { return strconv.FormatInt(n, listBase) }), ".")
}

// ParseInboxList reads what formatInboxList wrote. A damaged number reads as zero, which names nothing.
func ParseInboxList(through int64, text string) model.InboxList {
	const maxNumbers = 1 + 2*(model.MaxPageSize+model.DefaultPageSize)
	numbers := model.Map(strings.SplitN(text, ".", maxNumbers), func(word string) int64 {
		n, _ := strconv.ParseInt(word, listBase, 64)
		return n
	})
	list := model.InboxList{Through: through, AfterTriage: numbers[0]}
	for i := 1; i+1 < len(numbers); i += 2 {
		list.Places = append(list.Places, model.InboxPlace{Thread: model.ThreadID(numbers[i]), Position: numbers[i+1]})
	}
	return list
}

// ParseKept reads the ids of threads between dots, and keeps a page's worth of the last ones.
func ParseKept(text string) (threads []model.ThreadID) {
	for word := range strings.SplitSeq(text, ".") {
		if id, err := strconv.ParseInt(word, 10, 64); err == nil {
			threads = append(threads, model.ThreadID(id))
		}
	}
	return threads[max(0, len(threads)-model.MaxPageSize):]
}

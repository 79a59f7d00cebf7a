package model

import (
	"cmp"
	"fmt"
	"slices"
)

// ReviewsList names one list of Reviews, in an address and in the API.
type ReviewsList string

// The lists. The API has the entries of the last three with the others.
const (
	ListRedBranches  ReviewsList = "red_branches"
	ListRequests     ReviewsList = "requests"
	ListChanged      ReviewsList = "changed_since_review"
	ListOnMe         ReviewsList = "waiting_on_you"
	ListOnOthers     ReviewsList = "waiting_on_others"
	ListDrafts       ReviewsList = "drafts"
	ListMuted        ReviewsList = "muted"
	ListMutedChanged ReviewsList = "muted_changed"
)

// The lists of the API, and those of the page.
var (
	ReviewsListsOfAPI  = []ReviewsList{ListRedBranches, ListRequests, ListChanged, ListOnMe, ListOnOthers}
	ReviewsListsOfPage = slices.Concat(ReviewsListsOfAPI, []ReviewsList{ListDrafts, ListMuted, ListMutedChanged})
)

// ReviewsPlace is where an entry stands in its list. It is the cursor, so a page begins in
// the right place even after the entries before it have gone. The zero value is before them all.
type ReviewsPlace struct {
	Group  int // 1 for requests on drafts, which come last
	Since  Time
	Thread ThreadID
}

func (p ReviewsPlace) compare(other ReviewsPlace) int {
	return cmp.Or(cmp.Compare(p.Group, other.Group), cmp.Compare(p.Since, other.Since), cmp.Compare(p.Thread, other.Thread))
}

// Cursor writes the place. It is empty for the zero value.
func (p ReviewsPlace) Cursor() string {
	if p.Thread == 0 {
		return ""
	}
	return fmt.Sprintf("%d.%d.%d", p.Group, int64(p.Since), int64(p.Thread))
}

// ParseReviewsCursor reads what Cursor wrote.
func ParseReviewsCursor(text string) (p ReviewsPlace, err error) {
	var since, thread int64
	_, _ = fmt.Sscanf(text, "%d.%d.%d", &p.Group, &since, &thread) // Writing it again checks all of it.
	if p.Since, p.Thread = Time(since), ThreadID(thread); p.Cursor() != text {
		return p, Invalid("cursor", "must be a value of next from the page before")
	}
	return p, nil
}

// ReviewsPaging asks for the first entries of every list, or for a page of one.
type ReviewsPaging struct {
	List  ReviewsList // empty for all
	After ReviewsPlace
	Limit int // for each list; zero for no limit
}

// ReviewsPart says which part of a list is on a page.
type ReviewsPart struct {
	Total, Before, Shown int
	Next                 ReviewsPlace // the After of the next page; zero on the last
}

// Page cuts the lists down to a page, and notes in Parts how long each is.
func (f ReviewsFound) Page(paging ReviewsPaging) ReviewsFound {
	f.Parts = map[ReviewsList]ReviewsPart{}
	f.RedBranches, f.Parts[ListRedBranches] = partOf(f.RedBranches, ListRedBranches, paging, placeOfBuild)
	f.Requests, f.Parts[ListRequests] = partOf(f.Requests, ListRequests, paging, placeOfRequest)
	f.Changed, f.Parts[ListChanged] = partOf(f.Changed, ListChanged, paging, placeOfChanged)
	f.OnMe, f.Parts[ListOnMe] = partOf(f.OnMe, ListOnMe, paging, placeOfOwn)
	f.OnOthers, f.Parts[ListOnOthers] = partOf(f.OnOthers, ListOnOthers, paging, placeOfOwn)
	f.Drafts, f.Parts[ListDrafts] = partOf(f.Drafts, ListDrafts, paging, placeOfRequest)
	f.Muted.Requests, f.Parts[ListMuted] = partOf(f.Muted.Requests, ListMuted, paging, placeOfRequest)
	f.Muted.Changed, f.Parts[ListMutedChanged] = partOf(f.Muted.Changed, ListMutedChanged, paging, placeOfChanged)
	return f
}

// Total is the number of entries in some lists, on all their pages.
func (f ReviewsFound) Total(lists ...ReviewsList) (total int) {
	for _, list := range lists {
		total += f.Parts[list].Total
	}
	return total
}

func partOf[T any](all []T, list ReviewsList, paging ReviewsPaging, placeOf func(T) ReviewsPlace) ([]T, ReviewsPart) {
	part := ReviewsPart{Total: len(all)}
	if paging.List != "" && paging.List != list {
		return nil, part
	}
	entries := slices.SortedFunc(slices.Values(all), func(a, b T) int { return placeOf(a).compare(placeOf(b)) })
	if paging.After.Thread != 0 {
		entries = slices.DeleteFunc(entries, func(entry T) bool { return placeOf(entry).compare(paging.After) <= 0 })
	}
	part.Before = len(all) - len(entries)
	if paging.Limit > 0 && len(entries) > paging.Limit {
		entries = entries[:paging.Limit]
		part.Next = placeOf(entries[paging.Limit-1])
	}
	part.Shown = len(entries)
	return entries, part
}

func placeOfBuild(b BuildDetails) ReviewsPlace {
	return ReviewsPlace{Since: b.Thread.CreatedAt, Thread: b.Thread.ID}
}

func placeOfRequest(r RequestedReview) ReviewsPlace {
	place := ReviewsPlace{Since: r.AskedAt, Thread: r.Thread.ID}
	if r.Thread.IsDraft {
		place.Group = 1
	}
	return place
}

func placeOfChanged(p ChangedPull) ReviewsPlace {
	return ReviewsPlace{Since: p.ChangedAt, Thread: p.Thread.ID}
}

func placeOfOwn(p OwnPull) ReviewsPlace { return ReviewsPlace{Since: p.Since, Thread: p.Thread.ID} }

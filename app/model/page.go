package model

// Sizes of a page of a list.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
)

// Paging asks for one page of a list, newest first.
type Paging struct {
	Before int64 // only items whose position is below this; math.MaxInt64 for the first page
	Limit  int64
}

// Page is part of a list.
type Page[T any] struct {
	Items []T
	Next  int64 // the Before of the next page; zero on the last
}

// NewPage makes a page from up to paging.Limit+1 items. The extra one only
// shows that there is a next page.
func NewPage[T any](items []T, paging Paging, position func(T) int64) Page[T] {
	if int64(len(items)) <= paging.Limit {
		return Page[T]{Items: items}
	}
	items = items[:paging.Limit]
	return Page[T]{Items: items, Next: position(items[len(items)-1])}
}

// Map converts every item of a list. No items give an empty list, not nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

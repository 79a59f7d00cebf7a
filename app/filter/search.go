package filter

import "belfry/app/model"

// IsOfUnread tells whether reading a line can take it out of a list.
func IsOfUnread(list model.InboxFilter) bool {
	return list.Unread || Of(list.Query).AsksFor(Is, Unread)
}

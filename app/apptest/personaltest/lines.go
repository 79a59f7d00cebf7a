package personaltest

import (
	"slices"
	"strings"

	"belfry/app/apptest"
)

// A test names a line by the title of its thread, as it names a notification on the forge.

// Lines reads all the pages of the person's inbox.
func (p *Person) Lines() (lines []apptest.Line) {
	p.App.T.Helper()
	for cursor := new(""); cursor != nil; {
		var page apptest.Inbox
		p.Get(apptest.Notifications + "?limit=200&cursor=" + *cursor).Into(&page)
		lines, cursor = append(lines, page.Items...), page.Next
	}
	return lines
}

func titleOf(line apptest.Line) string {
	_, title, _ := strings.Cut(line.Message, ": ")
	return title
}

// Line finds a line that must be in the inbox.
func (p *Person) Line(title string) apptest.Line {
	p.App.T.Helper()
	lines := p.Lines()
	i := slices.IndexFunc(lines, func(l apptest.Line) bool { return titleOf(l) == title })
	if i < 0 {
		p.App.T.Fatalf("%s has no line about %q: %+v", p.Login, title, lines)
	}
	return lines[i]
}

// Mark does an action, such as "read" or "done", to a line. It does not wait for the forge to be told.
func (p *Person) Mark(action, title string) apptest.Response {
	p.App.T.Helper()
	return p.Triage(action, apptest.JSON{"thread_ids": []int64{p.Line(title).ThreadID}})
}

// SubscriptionAPI is the path of the person's subscription to a line's thread.
func (p *Person) SubscriptionAPI(title string) string {
	p.App.T.Helper()
	return apptest.Thread{ID: p.Line(title).ThreadID}.SubscriptionAPI()
}

// WantUnreadHere does the work that is due, and checks what is unread in Belfry, in any order.
func (p *Person) WantUnreadHere(titles ...string) {
	p.App.T.Helper()
	p.App.Settle()
	var unread []string
	for _, line := range p.Lines() {
		if line.Unread {
			unread = append(unread, titleOf(line))
		}
	}
	p.wantTitles("unread in Belfry", unread, titles)
}

// WantUnreadThere does the work that is due, and checks what is unread on the forge, in any order.
func (p *Person) WantUnreadThere(titles ...string) {
	p.App.T.Helper()
	p.App.Settle()
	p.wantTitles("unread on the forge", p.Account.Unread(), titles)
}

// WantUnsubscribedThere is the same for what the person is unsubscribed from on the forge.
func (p *Person) WantUnsubscribedThere(titles ...string) {
	p.App.T.Helper()
	p.App.Settle()
	p.wantTitles("unsubscribed from on the forge", p.Account.Unsubscribed(), titles)
}

func (p *Person) wantTitles(what string, got, want []string) {
	p.App.T.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		p.App.T.Fatalf("what %s has %s: want %q, got %q", p.Login, what, want, got)
	}
}

// WantWrites does the work that is due, and checks the number of Writes.
func (p *Person) WantWrites(n int) {
	p.App.T.Helper()
	p.App.Settle()
	if writes := p.Writes(); len(writes) != n {
		p.App.T.Fatalf("want %d writes with %s's token, got %q", n, p.Login, writes)
	}
}

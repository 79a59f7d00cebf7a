package forgetest

import (
	"slices"
)

// A test names a notification by the title of what it is about.

// Read is the person reading these on the forge. On GitLab that marks their to-dos done.
func (a *Account) Read(titles ...string) {
	a.f.t.Helper()
	a.change(titles, a.f.dialect.markRead)
}

// ReadAll reads all that are unread.
func (a *Account) ReadAll() {
	defer a.f.lock()()
	for _, n := range a.notifications {
		if n.isUnread {
			a.f.dialect.markRead(n)
		}
	}
}

// Pin pins notifications on Gitea, where they are then neither read nor unread.
func (a *Account) Pin(titles ...string) {
	a.f.t.Helper()
	a.change(titles, func(n *notification) { gitea{a.f}.setStatus(n, "pinned") })
}

// Unsubscribe is the person unsubscribing on the forge.
func (a *Account) Unsubscribe(titles ...string) {
	a.f.t.Helper()
	a.change(titles, func(n *notification) { a.choices[n.subject] = false })
}

func (a *Account) change(titles []string, alter func(*notification)) {
	a.f.t.Helper()
	defer a.f.lock()()
	for _, title := range titles {
		found := filter(a.notifications, func(n *notification) bool { return n.subject.heading() == title })
		if len(found) == 0 {
			a.f.t.Errorf("%s has no notification about %q on the forge", a.login, title)
		}
		for _, n := range found {
			alter(n)
		}
	}
}

// Unread lists what is unread on the forge, sorted. On GitLab that is what has a pending to-do.
func (a *Account) Unread() []string {
	return a.titles(func(n *notification) bool { return n.isUnread })
}

// Done lists what is done on the forge, sorted. Gitea has no such state.
func (a *Account) Done() []string {
	return a.titles(func(n *notification) bool { return n.isDone && a.latest[n.subject] == n })
}

func (a *Account) titles(fits func(*notification) bool) (titles []string) {
	defer a.f.lock()()
	for _, n := range a.newestFirst(fits) {
		titles = append(titles, n.subject.heading())
	}
	slices.Sort(titles)
	return slices.Compact(titles)
}

// Unsubscribed lists what the person has unsubscribed from on the forge, sorted.
func (a *Account) Unsubscribed() (titles []string) {
	defer a.f.lock()()
	for s := range a.choices {
		if a.hasUnsubscribed(s) {
			titles = append(titles, s.heading())
		}
	}
	slices.Sort(titles)
	return titles
}

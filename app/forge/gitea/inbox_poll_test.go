package gitea_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

const (
	unread = true
	read   = false
)

func TestImportListsAllUnreadAndThenAPollIsOneRequest(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ count, perSecond, maxItems, maxRequests int }{
		{0, 1, 50, 1}, {50, 1, 50, 1}, {51, 1, 50, 2}, {5000, 3, 50, 110}, {5000, 5000, 50, 101}, {700, 120, 50, 20}, {200, 45, 7, 36},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			l := newInboxList(t)
			l.maxItems = c.maxItems
			l.set(1, c.count, c.perSecond, unread)
			l.set(9001, 9200, 200, read)
			if listed := l.poll(); len(listed) != c.count || l.requests > c.maxRequests {
				t.Errorf("listed %d in %d requests", len(listed), l.requests)
			}
			l.wantAgreement()
			l.wantQuietPoll(1)
		})
	}
}

func TestPollListsWhatWasReadSinceAndNotWhatWasReadBefore(t *testing.T) {
	t.Parallel()
	l := newInboxList(t)
	l.set(1, 100, 1, unread)
	l.set(101, 101, 1, read)
	l.poll()
	l.set(1, 1, 1, read)
	if listed := l.poll(); !listed["1"] || listed["101"] || l.requests != 1 {
		t.Errorf("listed %v in %d requests", listed, l.requests)
	}
	l.wantAgreement()
}

func TestAChangeInTheSecondOfAPollIsFound(t *testing.T) {
	t.Parallel()
	l := newInboxList(t)
	l.poll()
	l.set(1, 60, 60, unread)
	l.pass(-time.Minute)
	l.poll()
	l.entries[61] = listEntry{id: 61, at: l.now, isUnread: true}
	l.poll()
	l.wantAgreement()
}

func TestMarkAllReadIsSeenWholeAndOnce(t *testing.T) {
	t.Parallel()
	for name, shuffle := range map[string]*rand.Rand{"in a steady order": nil, "in a new order for each page": rand.New(rand.NewPCG(1, 2))} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newInboxList(t)
			l.shuffle = shuffle
			l.set(1, 600, 2, unread)
			l.poll()
			l.set(1, 600, 600, read)
			if listed := l.poll(); shuffle == nil && len(listed) != 600 {
				t.Errorf("listed %d", len(listed))
			}
			l.wantAgreement()
			l.wantQuietPoll(1)
		})
	}
}

func TestNothingIsSkippedWhileTheListShifts(t *testing.T) {
	t.Parallel()
	for seed := range uint64(30) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			l, random := newInboxList(t), rand.New(rand.NewPCG(seed, 0))
			l.maxItems = 5 + random.IntN(46)
			for range 2 { // the import, then a long catch-up
				l.set(1, 300, 1+random.IntN(300), unread)
				l.afterRequest = func() {
					for range random.IntN(4) {
						id := 1 + random.IntN(320)
						l.set(id, id, 1, random.IntN(2) == 0)
					}
				}
				l.poll()
				l.afterRequest = nil
				l.poll()
				l.wantAgreement()
			}
		})
	}
}

func TestPagesMayBecomeShorterInTheMiddleOfASecond(t *testing.T) {
	t.Parallel()
	l := newInboxList(t)
	l.set(1, 300, 300, unread)
	l.afterRequest = func() {
		if l.requests == 3 {
			l.maxItems = 20
		}
	}
	l.poll()
	l.wantAgreement()
}

func TestNewsIsFoundBelowWhatWasDatedBeforeTheClockWasSetBack(t *testing.T) {
	t.Parallel()
	l := newInboxList(t)
	l.set(1, 500, 1, unread)
	l.poll()
	l.pass(-24 * time.Hour)
	l.set(490, 520, 1, unread)
	l.set(1, 1, 1, read)
	l.poll()
	l.wantAgreement()
	l.wantQuietPoll(2)
	l.set(2, 2, 1, read)
	l.wantQuietPoll(2)
	l.pass(25 * time.Hour)
	l.poll()
	l.wantQuietPoll(1)
}

func TestADeletedThreadIsNoLongerUnread(t *testing.T) {
	t.Parallel()
	l := newInboxList(t)
	l.set(1, 80, 1, unread)
	l.poll()
	delete(l.entries, 70)
	l.wantQuietPoll(1)
}

func TestLostAccessShowsAtOnceOnTheFirstPageAndByExploringBelowIt(t *testing.T) {
	t.Parallel()
	l := newInboxList(t)
	l.set(1, 120, 1, unread)
	l.poll()
	for _, id := range []int{1, 120} {
		l.entries[id] = listEntry{id: id, at: l.entries[id].at, isUnread: true, isHidden: true}
	}
	if listed := l.poll(); listed["120"] || !l.hidden["120"] || l.hidden["1"] {
		t.Fatalf("hidden: %v", l.hidden)
	}
	for round := range 2 {
		clear(l.hidden)
		for range 3 {
			l.poll()
			if listing := l.learn(l.inbox.Explore(t.Context(), l.cursor)); l.requests != 2 || len(listing.Spans) != 0 {
				t.Fatalf("%d requests, and the spans %v", l.requests, listing.Spans)
			}
		}
		if !l.hidden["1"] {
			t.Errorf("round %d found only %v", round, l.hidden)
		}
	}
}

func TestAShortListNeedsNoExploring(t *testing.T) {
	t.Parallel()
	l := newInboxList(t)
	l.set(1, 50, 1, unread)
	l.poll()
	l.poll()
	if listing := l.learn(l.inbox.Explore(t.Context(), l.cursor)); l.requests != 1 || listing.Cursor != "" {
		t.Errorf("%d requests, and %+v", l.requests, listing)
	}
}

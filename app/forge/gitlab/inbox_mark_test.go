package gitlab_test

import (
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

func (s *scene) mark(n forge.Notification, mark model.Mark) forge.Marked {
	s.t.Helper()
	marked, err := s.inbox().Mark(s.t.Context(), n, mark)
	if err != nil {
		s.t.Fatal(err)
	}
	return marked
}

func TestMarkEndsAllOfAThreadsTodosAndNoOthers(t *testing.T) {
	for _, mark := range []model.Mark{model.MarkedRead, model.MarkedDone} {
		t.Run(string(mark), func(t *testing.T) {
			s := newScene(t)
			issue := s.repo.OpenIssue("alice", "Slow", "For @bob").Assign("alice", "bob")
			s.wait(time.Hour)
			s.repo.OpenMany("alice", "bob", 120, time.Second)
			issue.Comment("alice", "Well, @bob?")
			n := s.poll().Notifications[0]
			wantEqual(t, s.mark(n, mark), nil, forge.Marked{At: s.now()})
			wantEqual(t, s.mark(n, mark), nil, forge.Marked{At: s.now()})
			if unread, writes := s.bob.Unread(), s.bob.Writes(); len(unread) != 120 || unread[119] == "Slow" || len(writes) != 3 {
				t.Errorf("%d are pending after %q", len(unread), writes)
			}
		})
	}
}

func TestMarkHidesNoLaterNews(t *testing.T) {
	for name, before := range map[string]string{"before it looks": "GET /api/v4/todos", "after it has looked": "POST"} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			issue := s.repo.OpenIssue("alice", "Slow", "For @bob")
			n := s.only()
			s.bob.Before(before, func() { issue.Comment("alice", "In the same second, @bob") })
			s.mark(n, model.MarkedDone)
			if news := s.only(); news.ID == n.ID {
				t.Errorf("got %+v, want the later to-do", news)
			}
			wantEqual(t, s.mark(n, model.MarkedDone), nil, forge.Marked{HasNews: true, At: s.now()})
			wantStrings(t, s.bob.Unread(), "Slow")
		})
	}
}

func TestMarksReadNoMoreOfTheListThanTheyNeed(t *testing.T) {
	s := newScene(t)
	s.repo.OpenMany("alice", "bob", 450, time.Minute)
	all, _ := s.pollAll()
	s.wantRequests(2, func() { s.mark(all[0], model.MarkedRead) })

	in, before := s.inbox(), s.bob.Calls("GET")
	for _, n := range all[1:] {
		if _, err := in.Mark(t.Context(), n, model.MarkedRead); err != nil {
			t.Fatal(err)
		}
	}
	wantStrings(t, s.bob.Unread())
	if lists := s.bob.Calls("GET") - before; lists > 10 {
		t.Errorf("449 marks read %d pages", lists)
	}
}

func TestMarkCanBeTriedAgain(t *testing.T) {
	s := newScene(t)
	s.repo.OpenIssue("alice", "Slow", "For @bob").Assign("alice", "bob")
	n, in := s.only(), s.inbox()
	s.bob.Fail(n.ID+"/mark_as_done", forgetest.ServerError)
	_, err := in.Mark(t.Context(), n, model.MarkedRead)
	wantFault(t, err, rest.Broken)
	wantEqual(t, s.only().ID, nil, n.ID)

	s.Mend()
	marked, err := in.Mark(t.Context(), n, model.MarkedRead)
	wantEqual(t, marked, err, forge.Marked{At: s.now()})
	wantStrings(t, s.bob.Unread())
}

func TestMarkOfOtherThings(t *testing.T) {
	s := newScene(t)
	s.repo.Invite("dave", "bob")
	s.repo.Push("alice", "Fix").Comment("carol", "Why, @bob?")
	for _, n := range s.poll().Notifications {
		s.wantRequests(0, func() { s.mark(n, model.MarkedUnsubscribed) })
		s.mark(n, model.MarkedDone)
	}
	wantStrings(t, s.bob.Unread())

	s.mark(forge.Notification{ID: "404", Thread: forge.Thread{Kind: model.Other}}, model.MarkedDone)
	s.wantRequests(0, func() { s.mark(forge.Notification{Thread: issue, IsFollowed: true}, model.MarkedRead) })
}

func TestSubscriptionCanBeSetTwice(t *testing.T) {
	s := newScene(t)
	s.repo.OpenPull("alice", "Limits", "").Ask("alice", "bob")
	n := s.only()
	for range 2 {
		s.mark(n, model.MarkedUnsubscribed)
		wantStrings(t, s.bob.Unsubscribed(), "Limits")
	}
	for range 2 {
		s.mark(n, model.MarkedSubscribed)
		wantStrings(t, s.bob.Unsubscribed())
	}
	wantStrings(t, s.bob.Unread(), "Limits")
}

func TestReadOnlyTokenListsAndCannotMark(t *testing.T) {
	s := newScene(t)
	s.token = s.bob.Token("read_api")
	s.repo.OpenIssue("alice", "Slow", "For @bob")
	_, err := s.inbox().Mark(t.Context(), s.only(), model.MarkedRead)
	wantFault(t, err, rest.Forbidden)
}

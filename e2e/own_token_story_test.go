//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest/smtptest"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

const (
	bobsAddress  = "bob@example.com"
	pollRequest  = "^GET /notifications$"
	unread, read = true, false
)

// ownTokenStory is bob's own Belfry beside a Gitea on which he administers nothing. He is in
// the team core of acme, and a guest in partner/vault. Both repositories are private, and alice's.
type ownTokenStory struct {
	t           *testing.T
	belfry      *binary.Belfry
	bob         rig.Client
	page        *browser.Session
	mail        *smtptest.Server
	forge       *gitea.Gitea
	proxy       *watchedProxy // Belfry's way to Gitea
	repo, vault gitea.Repo    // as alice

	// lines are all that his inbox should hold, by title. mailed has a topic, such as a title, for each mail that should name it.
	lines  map[string]ownLine
	mailed []string
}

type ownLine struct {
	Message string
	Count   int
	Unread  bool
}

func (l ownLine) title() string {
	_, title, _ := strings.Cut(l.Message, ": ")
	return title
}

func items[T any](person rig.Client, path string) []T {
	person.T.Helper()
	var list struct{ Items []T }
	person.Get(path).Into(&list)
	return list.Items
}

// paste sends a token, and checks that neither the next page nor the log has it.
func (s *ownTokenStory) paste(token string) {
	s.t.Helper()
	s.page.Fill("[name=token]", token)
	s.page.Follow(".token-field button")
	if strings.Contains(browser.Eval[string](s.page, "document.documentElement.outerHTML")+s.belfry.Log(), token) {
		s.t.Error("the token is shown or logged")
	}
}

func (s *ownTokenStory) expect(sentence string, count int, isUnread bool) {
	line := ownLine{sentence, count, isUnread}
	s.lines[line.title()] = line
}

// expectMail expects an unread line, and one more mail about its thread.
func (s *ownTokenStory) expectMail(sentence string, count int) {
	s.expect(sentence, count, unread)
	s.mailed = append(s.mailed, ownLine{Message: sentence}.title())
}

// openForBob has alice open an issue that mentions bob, and expects its line and mail.
func (s *ownTokenStory) openForBob(title string) int {
	number := s.repo.OpenIssue(title, "Yours, @bob")
	s.expectMail(fmt.Sprintf("alice opened issue #%d: %s", number, title), 1)
	return number
}

func (s *ownTokenStory) awaitLines() {
	s.t.Helper()
	byTitle := func(a, b ownLine) int { return strings.Compare(a.title(), b.title()) }
	want := slices.SortedFunc(maps.Values(s.lines), byTitle)
	var got []ownLine
	if !rig.Poll(func() bool {
		got = items[ownLine](s.bob, "/api/user/notifications")
		slices.SortFunc(got, byTitle)
		return slices.Equal(got, want)
	}) {
		s.t.Fatalf("the inbox:\nwant %+v\ngot  %+v\n%s", want, got, s.bob.Get("/api/user/forge-tokens").Body)
	}
}

// awaitPolls waits until so many more polls have begun.
func (s *ownTokenStory) awaitPolls(count int) {
	s.t.Helper()
	count += len(s.proxy.seen(pollRequest))
	rig.Eventually(s.t, "polls", func() bool { return len(s.proxy.seen(pollRequest)) >= count })
}

// wantSettled waits for the expected inbox. After one more whole poll that must still stand, with the expected mail and no other.
func (s *ownTokenStory) wantSettled() {
	s.t.Helper()
	s.awaitLines()
	s.awaitPolls(2)
	s.awaitLines()
	s.wantMailed()
}

// wantMailed checks all mail once nothing waits to be sent, so that one too many is seen.
func (s *ownTokenStory) wantMailed() {
	s.t.Helper()
	type delivery struct{ Status string }
	slices.Sort(s.mailed)
	var texts map[string]string
	if !rig.Poll(func() bool {
		all := items[delivery](s.bob, "/api/user/notifications/deliveries")
		texts = map[string]string{}
		for _, mail := range s.mail.All() { // One that a kill cut off is sent again under the same id.
			texts[mail.Header.Get("Message-ID")] = mail.Text
		}
		return !slices.Contains(all, delivery{"pending"}) && !slices.Contains(all, delivery{"held"}) && slices.Equal(s.topicsOf(texts), s.mailed)
	}) {
		s.t.Fatalf("the mail:\nwant %q\ngot  %q", s.mailed, s.topicsOf(texts))
	}
}

// topicsOf lists the expected topics in each text. A text that has none stands for itself.
func (s *ownTokenStory) topicsOf(texts map[string]string) (topics []string) {
	for _, text := range texts {
		found := slices.DeleteFunc(slices.Compact(slices.Clone(s.mailed)), func(topic string) bool { return !strings.Contains(text, topic) })
		if len(found) == 0 {
			found = []string{text}
		}
		topics = append(topics, found...)
	}
	slices.Sort(topics)
	return topics
}

// wantMarks checks how many notifications Belfry has marked on Gitea in all. The one with the id 0 is part of checking a token.
func (s *ownTokenStory) wantMarks(count int) {
	s.t.Helper()
	if marks := s.proxy.seen("^PATCH /notifications/threads/[1-9]"); len(marks) != count {
		s.t.Errorf("want %d marks, got %q", count, marks)
	}
}

// wantQuietPolls checks that, while nothing happens, at most one other request comes between two polls.
func (s *ownTokenStory) wantQuietPolls() {
	s.t.Helper()
	before := len(s.proxy.seen(""))
	s.awaitPolls(6)
	requests := s.proxy.seen("")[before:]
	for between := range strings.SplitSeq(strings.Join(requests, "\n")+"\n", "GET /notifications\n") {
		if strings.Count(between, "\n") > 1 {
			s.t.Errorf("quiet polls made the requests %q", requests)
			return
		}
	}
}

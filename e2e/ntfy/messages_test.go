//go:build e2e

package ntfy_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"belfry/app/apptest"
	"belfry/e2e/rig"
)

func TestARequestArrivesAtOnceAndNamesAPrivateRepositoryOnlyIfAsked(t *testing.T) {
	t.Parallel()
	s := startTeam(t)
	pull := s.ask("Moonshot engine", "bob")
	s.awaitLog(s.bob, 1, "sent", "Sent at once")
	got := s.wantMessages(1)[0]
	s.wantText(got.Text, "alice asked you to review #1", "Your review was requested")
	if got.Title != "Belfry" || got.Click != fmt.Sprint(s.URL, "/notifications/open/", pull.ID) || strings.Contains(got.Raw, "Moonshot") || strings.Contains(got.Raw, "acme") {
		t.Errorf("the topic was told %s", got.Raw)
	}

	s.bob.Patch(s.destination, rig.JSON{"show_private": true})
	s.ask("Moonshot fuel 🚀", "bob")
	s.awaitLog(s.bob, 2, "sent", "Sent at once")
	got = s.wantMessages(2)[1]
	s.wantText(got.Text, "alice asked you to review #2: Moonshot fuel 🚀", "Your review was requested")
	if got.Title != "acme/api" || got.Click != s.URL+"/acme/api/pull/2" {
		t.Errorf("the topic was told %s", got.Raw)
	}
}

func TestWhatWasHeldArrivesAsOneMessage(t *testing.T) {
	t.Parallel()
	s := startTeam(t)
	s.bob.Put(apptest.Notifications+"/dnd", rig.JSON{"until": "1h"})
	for range 3 {
		s.ask("Limits", "bob")
	}
	s.awaitLog(s.bob, 3, "held", "since do not disturb is on")
	s.Restart()
	s.wantMessages(0)

	s.bob.Delete(apptest.Notifications + "/dnd")
	s.awaitLog(s.bob, 3, "sent", "Sent with all that was held")
	got := s.wantMessages(1)[0]
	s.wantText(got.Text, "review #1", "review #2", "review #3")
	if got.Title != "News in 3 threads" || got.Click != s.URL+"/notifications" {
		t.Errorf("the roll-up is %s", got.Raw)
	}
}

func TestAHugeRollUpStaysAMessageAndNeverBecomesAnAttachment(t *testing.T) {
	t.Parallel()
	const threads = 40
	s := startTeam(t)
	s.bob.Patch(s.destination, rig.JSON{"show_private": true})
	// ntfy limits the bytes of the text and of the request. Emoji fill the first, and what JSON escapes fills the second.
	for i, title := range []string{strings.Repeat("🔥", 60), strings.Repeat("🔥", 1024), strings.Repeat(`🔥"\<"\"\"\`, 30)} {
		s.bob.Put(apptest.Notifications+"/dnd", rig.JSON{"until": "1h"})
		for range threads {
			s.ask(title, "bob")
		}
		s.bob.Delete(apptest.Notifications + "/dnd")
		rig.Eventually(t, "the roll-up", func() bool {
			return !bytes.Contains(s.bob.Get(apptest.Notifications+"/deliveries?limit=200").Body, []byte(`"finished_at":null`))
		})

		got := s.wantMessages(i + 1)[i]
		listed := strings.Count(got.Text, "alice asked you to review")
		s.wantText(got.Text, "🔥", fmt.Sprintf("and %d more", threads-listed))
		if got.Attachment != nil || got.Title != "News in 40 threads" || listed == 0 || strings.ContainsRune(got.Text, utf8.RuneError) {
			t.Errorf("the roll-up is %s", got.Raw)
		}
	}
}

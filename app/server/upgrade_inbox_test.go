package server_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

// addInbox gives dana a line of every sort. Each title says which.
func (m maker) addInbox() {
	dana := m.As("dana")
	assigned := func(by, title string) apptest.Thread { return m.As(by).OpenIssue(title).Assign("dana") }
	triage := func(action string, thread apptest.Thread, more JSON) apptest.Response {
		return dana.Post(apptest.Notifications+"/"+action, merged(JSON{"thread_ids": []int64{thread.ID}}, more))
	}
	assigned("alice", "Unread").As("bob").Comment("A second notification")
	triage("read", assigned("alice", "Read"), nil)
	triage("save", assigned("alice", "Saved"), nil)
	triage("snooze", assigned("alice", "Snoozed"), JSON{"until": "2026-03-03T22:00:00Z"})
	triage("done", assigned("alice", "Done"), nil)

	dana.Mute("thread", assigned("alice", "Muted thread").ID, "")
	assigned("carol", "Muted actor")
	dana.Post(apptest.Notifications+"/mutes", JSON{"subject_type": "actor", "login": "carol"})
	bump := gitHubPull{webRepo, 20, "Muted bot", ""}.act("review_requested", minute(1))
	send(m.App, model.InboundAnnounced, bump.with(JSON{"sender": account("dependabot[bot]"), "requested_reviewer": account("dana")}))
	dana.Mute("bots", 0, "")
	dana.AddRule("label:wontfix", "done")
	dana.AddView("Bugs", "label:bug")

	dana.In("acme@gitlab/cli").Watch()
	isConfidential := JSON{"confidential": true}
	send(m.App, model.InboundAnnounced,
		gitLabThread("issue", "open", 1, "Confidential", minute(1), isConfidential).with(JSON{"assignees": []JSON{account("dana")}}),
		gitLabThread("issue", "open", 2, "Hidden since", minute(1), nil),
		gitLabThread("issue", "open", 3, "Watched", minute(1), nil),
	)
	send(m.App, model.InboundNoted, gitLabThread("issue", "update", 2, "Hidden since", minute(2), isConfidential))

	var last struct {
		UndoID int64 `json:"undo_id"`
	}
	triage("done", assigned("alice", "Done by mistake"), nil).Into(&last)
	m.known.DanasUndoID = last.UndoID
}

// danasLines reads her inbox under a filter.
func (u upgraded) danasLines(query string) []apptest.Line {
	var inbox apptest.Inbox
	u.As("dana").Get(apptest.Notifications + "?" + query).Into(&inbox)
	return inbox.Items
}

func (u upgraded) danasLine(title string) apptest.Line {
	u.T.Helper()
	lines := u.danasLines("q=" + title)
	if len(lines) != 1 {
		u.T.Fatalf("want one line titled %s, got %+v", title, lines)
	}
	return lines[0]
}

// wantTitles checks her lines under a filter, newest first.
func (u upgraded) wantTitles(query string, want ...string) {
	u.T.Helper()
	var got []string
	for _, line := range u.danasLines(query) {
		_, title, _ := strings.Cut(line.Message, ": ")
		got = append(got, title)
	}
	if !slices.Equal(got, want) {
		u.T.Errorf("dana's lines for %q:\nwant %q\ngot  %q", query, want, got)
	}
}

func (u upgraded) wantBadge(want int) {
	u.T.Helper()
	if got := u.Inbox("dana").Unread; got != want {
		u.T.Errorf("dana's badge is %d, want %d", got, want)
	}
}

var htmlTag = regexp.MustCompile(`<[^>]*>`)

func checkInbox(u upgraded) {
	u.wantTitles("", "Watched", "Confidential", "Muted bot", "Muted actor", "Muted thread", "Saved", "Read", "Unread")
	u.wantTitles("box=saved", "Saved")
	u.wantTitles("box=snoozed", "Snoozed")
	u.wantTitles("box=done", "Done by mistake", "Done")
	u.wantTitles("unread=true&muted=false", "Watched", "Confidential", "Saved", "Unread")
	u.wantTitles("reason=review_requested", "Muted bot")
	u.wantTitles("repo=acme@gitlab/cli", "Watched", "Confidential")
	u.wantBadge(4)
	if line := u.danasLine("Unread"); line.Count != 2 || line.Reason != "assigned" {
		u.T.Errorf("want 2 notifications for an assignee, got %+v", line)
	}

	page := u.SignIn("dana").Get("/notifications").Want(http.StatusOK, "Confidential").WantNot("Hidden since")
	text := strings.Join(strings.Fields(htmlTag.ReplaceAllString(page.Body, " ")), " ")
	for _, count := range []string{"Inbox 4", "Saved 1", "Snoozed 1", "Assigned 3", "Watching 1", "acme/api 2", "acme/cli 2"} {
		if !strings.Contains(text, count+" ") {
			u.T.Errorf("the page lacks the count %q: %s", count, text)
		}
	}
}

// Each of the three mutes keeps one line out of the badge.
func checkMutes(u upgraded) {
	u.wantTitles("muted=true", "Muted bot", "Muted actor", "Muted thread")
	var mutes struct{ Items []struct{ ID int64 } }
	u.As("dana").Get(apptest.Notifications + "/mutes").Into(&mutes)
	for _, mute := range mutes.Items {
		u.As("dana").Delete(fmt.Sprint(apptest.Notifications, "/mutes/", mute.ID))
	}
	u.wantTitles("muted=true")
	u.wantBadge(7)
}

// The counts are kept by triggers, which a migration may have had to write again.
func checkCountsRuleOnChanges(u upgraded) {
	dana := u.As("dana")
	send(u.App, model.InboundAnnounced, gitLabThread("issue", "open", 100, "Soon hidden", u.Now(), nil))
	u.wantBadge(5)
	send(u.App, model.InboundNoted, gitLabThread("issue", "update", 100, "Soon hidden", u.Now(), JSON{"confidential": true}))
	u.wantBadge(4)
	dana.Mute("thread", u.danasLine("Unread").ThreadID, "")
	u.wantBadge(3)
	dana.Post(apptest.Notifications+"/mutes", JSON{"subject_type": "actor", "login": "alice"})
	u.wantBadge(0)
	u.As("bob").OpenIssue("New").Assign("dana")
	u.wantBadge(1)
	dana.Post(apptest.Notifications+"/done", JSON{"all": true})
	u.wantTitles("")
	u.wantBadge(0)
}

func checkUndoAndSnooze(u upgraded) {
	u.As("dana").Post(apptest.Notifications+"/undo", JSON{"undo_id": u.known.DanasUndoID})
	u.wantTitles("box=done", "Done")
	u.wantBadge(5)

	u.Advance(2*time.Hour - time.Minute)
	u.wantTitles("box=snoozed", "Snoozed")
	u.Advance(time.Minute)
	u.wantTitles("unread=true&muted=false", "Snoozed", "Done by mistake", "Watched", "Confidential", "Saved", "Unread")
}

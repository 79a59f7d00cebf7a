package server_test

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/apptest"
	"belfry/app/model"
)

// Each has a pull request of its own, so that one remembered thing cannot cover for another.
var (
	discussedPull = gitHubPull{webRepo, 1, "Discussed", "For @bob"}
	closedPull    = gitHubPull{webRepo, 2, "Closed", ""}
	reopenedPull  = gitHubPull{webRepo, 3, "Closed and reopened", ""}
	mergedPull    = gitHubPull{webRepo, 4, "Merged", ""}
	draftPull     = gitHubPull{webRepo, 5, "A draft", ""}
	checkedPull   = gitHubPull{webRepo, 6, "A check failed", ""}
	suitePull     = gitHubPull{webRepo, 7, "A suite failed", ""}
	deletedPull   = gitHubPull{webRepo, 8, "Deleted", ""}
	prunedPull    = gitHubPull{archiveRepo, 1, "Pruned", ""}

	isClosed = JSON{"state": "closed"}
	isMerged = JSON{"state": "closed", "merged": true}
)

const (
	failedSuite   = 71
	formerHead    = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
	currentHead   = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
	localMentions = "For @bob and @acme/docs"
)

// announcedWebhooks were each news when the sample was made.
func announcedWebhooks() []inbound {
	return []inbound{
		discussedPull.act("opened", minute(1)),
		discussedPull.act("review_requested", minute(2)).with(JSON{"requested_reviewer": account("carol")}),
		discussedPull.comment("created", 11, "And you, @bob?", minute(3)),
		discussedPull.review(12, "Fine, if @bob agrees", minute(4)),
		discussedPull.act("assigned", minute(5), JSON{"assignees": []JSON{account("carol")}}).with(JSON{"assignee": account("carol")}),
		closedPull.act("closed", minute(1), isClosed),
		reopenedPull.act("closed", minute(1), isClosed),
		mergedPull.act("closed", minute(1), isMerged),
		checkedPull.act("opened", minute(1)),
		webRepo.checkRun(checkedPull.head(), 61, "unit tests (linux, go 1.26)"),
		suitePull.act("opened", minute(1)),
		webRepo.checkSuite(suitePull.head(), failedSuite),
		deletedPull.act("opened", minute(1)),
		mergeRequestAt("open", formerHead, minute(1)),
	}
}

func mergeRequestAt(action, head string, at time.Time) inbound {
	return gitLabThread("merge_request", action, 1, "Pushed again", at, JSON{"last_commit": JSON{"id": head}})
}

func failedPipeline(sha string) inbound {
	return gitLab("pipeline", JSON{"sha": sha, "status": "failed"}).with(JSON{"merge_request": JSON{"iid": 1}})
}

func prunedWebhook() inbound {
	return prunedPull.act("closed", time.Date(2025, 8, 1, 9, 0, 0, 0, time.UTC), isClosed)
}

// addThreadToPrune ends a thread that is gone half a year later.
func (m maker) addThreadToPrune() { send(m.App, model.InboundAnnounced, prunedWebhook()) }

func (m maker) addAnnouncements() {
	send(m.App, model.InboundAnnounced, announcedWebhooks()...)
	send(m.App, model.InboundNoted,
		reopenedPull.act("reopened", minute(2)),
		draftPull.act("opened", minute(1), JSON{"draft": true}),
		deletedPull.act("deleted", minute(2)),
		mergeRequestAt("update", currentHead, minute(2)),
	)
}

// Local comments and reviews cannot be edited, so only the count of rows shows that their mentions are kept.
func (m maker) addLocalAnnouncements() {
	alice := m.As("alice")
	alice.Put("/api/orgs/acme/teams/docs/members/carol", nil)
	m.As("carol").Put("/api/orgs/acme/subscription", nil)
	pull := alice.Open("pulls", JSON{"title": "Mentions", "body": localMentions}).Comment(localMentions)
	m.As("carol").Post(pull.PullAPI()+"/reviews", JSON{"event": "COMMENT", "body": "Ask @bob"})
	m.known.MentionsPull = pull.Number
	m.known.ClosedIssue = alice.OpenIssue("Closed here").Close().Number
}

func checkOldWebhooksAreNoNews(u upgraded) {
	send(u.App, model.InboundNoted, append(announcedWebhooks(), prunedWebhook())...)
}

// Under a later date, only the memory of the end itself keeps it from being news.
func checkEndsAreAnnouncedOnce(u upgraded) {
	send(u.App, model.InboundNoted, closedPull.act("closed", u.Now(), isClosed), mergedPull.act("closed", u.Now(), isMerged))
	send(u.App, model.InboundAnnounced, reopenedPull.act("closed", u.Now(), isClosed))
}

func checkFormerDraft(u upgraded) {
	seenReady := draftPull.act("labeled", u.Now())
	send(u.App, model.InboundAnnounced, seenReady)
	send(u.App, model.InboundNoted, seenReady, draftPull.act("ready_for_review", u.Now()))
}

// A commit that was never the head counts as a trial merge of the current one.
func checkFormerHead(u upgraded) {
	send(u.App, model.InboundNoted, failedPipeline(formerHead))
	send(u.App, model.InboundAnnounced, failedPipeline("cccccccccccccccccccccccccccccccccccccccc"))
}

// The suite that was announced stands for the first of its checks, and a check that was announced for its suite.
func checkFailedSuite(u upgraded) {
	send(u.App, model.InboundNoted, webRepo.checkSuite(checkedPull.head(), 61), webRepo.checkRun(suitePull.head(), failedSuite, "build"))
	send(u.App, model.InboundAnnounced, webRepo.checkRun(suitePull.head(), failedSuite, "lint"))
}

func checkEditsTellNobody(u upgraded) {
	// The earlier text lacks the mention, so only the database knows that bob has been told.
	putBack := JSON{"changes": JSON{"body": JSON{"from": "For nobody"}}}
	send(u.App, model.InboundNoted,
		discussedPull.act("edited", u.Now()).with(putBack),
		discussedPull.comment("edited", 11, "And you, @bob?", u.Now()).with(putBack),
	)
	send(u.App, model.InboundAnnounced, discussedPull.comment("edited", 11, "And you, @bob and @dana?", u.Now()).with(putBack))

	lines := func() []apptest.Line {
		return model.Map(slices.Concat(u.Inbox("bob").Items, u.Inbox("carol").Items), func(line apptest.Line) apptest.Line {
			line.Excerpt = apptest.Excerpt{} // That does follow an edit.
			return line
		})
	}
	before := lines()
	u.As("alice").Patch(fmt.Sprint("/api/repos/acme/api/pulls/", u.known.MentionsPull), JSON{"body": localMentions + ", reworded"})
	u.As("alice").Patch(fmt.Sprint("/api/repos/acme/api/issues/", u.known.ClosedIssue), JSON{"body": "Reworded"})
	if after := lines(); !slices.Equal(before, after) {
		u.T.Errorf("the edits changed inboxes:\nbefore %+v\nafter  %+v", before, after)
	}
}

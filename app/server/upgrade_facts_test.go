package server_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"belfry/app/model"
)

// addThreadFacts fills a repository of its own, so that it changes nothing that other checks count.
func (m maker) addThreadFacts() {
	const repo, other = "acme/facts", "acme/elsewhere"
	alice := m.As("alice").In(repo)
	for _, name := range []string{"facts", "elsewhere"} {
		alice.Post("/api/orgs/acme/repos", JSON{"name": name, "private": false})
	}
	pull := alice.OpenPull("Dismissed and queued")
	review := m.Admin().Post(pull.PullAPI()+"/reviews", JSON{"event": "APPROVE"}).ID()
	alice.Put(fmt.Sprint(pull.PullAPI(), "/reviews/", review, "/dismissals"), JSON{})
	alice.Put(pull.PullAPI()+"/merge-queue", JSON{})
	alice.Post(alice.OpenIssue("Moved").IssueAPI()+"/transfer", JSON{"repository": other})

	alice.Put(alice.RepoAPI()+"/escalation", JSON{"team": "docs", "after": "7d"})
	alice.Put(alice.RepoAPI()+"/branches/main", JSON{"sha": currentHead, "title": "Breaks main"})
	alice.SetStatus(currentHead, "test", "failure")
}

// addGoneRepo has a sync find that a repository is deleted.
func (m maker) addGoneRepo(forge gitea) {
	repo := forge.org.Repo("retired", true)
	m.Admin().Post(giteaAPI+"/sync", nil)
	repo.Delete()
	m.Admin().Post(giteaAPI+"/sync", nil)
}

func TestAWatchFromFormat1KeepsItsKinds(t *testing.T) {
	t.Parallel()
	u := upgrade(t, readSample(t, "testdata/format1"))
	alice, before := u.As("alice"), len(u.Inbox("carol").Items)
	alice.Put(alice.RepoAPI()+"/branches/main", JSON{"sha": currentHead})
	alice.SetStatus(currentHead, "test", "failure")
	alice.Post(alice.RepoAPI()+"/discussions", JSON{"title": "Plans"})
	alice.OpenIssue("Crash")

	if lines := u.Inbox("carol").Items; len(lines) != before+1 || lines[0].Event != string(model.IssueOpened) {
		t.Errorf("carol watches acme, and had %d lines; now she has %+v", before, lines)
	}
	alice.Get("/api/user/reviews").Want(http.StatusOK, currentHead)
}

func TestACheckFromFormat1IsReplacedByItsNextResult(t *testing.T) {
	t.Parallel()
	u := upgrade(t, readSample(t, "testdata/format1"))
	const name = "unit tests (linux, go 1.26)"
	u.As("alice").Get("/api/user/reviews").Want(http.StatusOK, name)

	u.Advance(time.Minute)
	send(u.App, model.InboundNoted, webRepo.webhook("check_run", "completed", "alice", JSON{"check_run": JSON{
		"name": name, "head_sha": checkedPull.head(), "status": "completed", "conclusion": "success", "check_suite": JSON{"id": 61}, "completed_at": u.Now(),
	}}))
	u.As("alice").Get("/api/user/reviews").Want(http.StatusOK).WantNot(name)
}

package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/smtptest"
)

func wantInBothParts(t *testing.T, mail smtptest.Mail, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(mail.Text, text) || !strings.Contains(mail.HTML, text) {
			t.Errorf("want %q in both parts of:\n%s\n%s", text, mail.Text, mail.HTML)
		}
	}
}

func TestMailAboutAFailingBranchLinksToWhatFailed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice, sha := app.As("alice"), apptest.SHA("2")
	app.As("carol").WatchOnly("builds", "issues")
	app.As("carol").Put(apptest.Notifications+"/digest", apptest.JSON{"at": "08:00"})
	alice.OpenPull("Add rate limits").MergeAs(sha)
	report(alice, sha, "", "lint", "failure")
	alone := app.WantMail("alice", 1)
	wantInBothParts(t, alone, "Commit 2222222", "/acme/api/pull/1", "https://ci.example/lint", "View the build")
	if want := "[acme/api] Failure of main (2222222)"; alone.Subject != want {
		t.Errorf("the subject is %q, want %q", alone.Subject, want)
	}

	for n := range 12 {
		report(alice, sha, "", fmt.Sprint("test-", n), "failure")
	}
	alice.OpenIssue("Something else")
	app.AdvanceDays(1)
	wantInBothParts(t, app.WantMail("carol", 1), "2 updates in 2 threads", "Commit 2222222", "/acme/api/pull/1", "https://ci.example/test-0", "and 3 more")
}

func TestSecondMailOfABrokenMatrixCountsItsChecks(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	alice.OpenPull("Add rate limits")
	report(alice, apptest.HeadSHA, "", "job-0", "failure")
	wantInBothParts(t, app.WantMail("alice", 1), "job-0 failed on #1", "https://ci.example/job-0")
	for n := 1; n < 25; n++ {
		report(alice, apptest.HeadSHA, "", fmt.Sprint("job-", n), "failure")
	}
	app.Advance(time.Hour)
	second := app.WantMail("alice", 2)
	wantInBothParts(t, second, "24 more checks failed on #1", "https://ci.example/job-1", "https://ci.example/job-20", "and 4 more")
	if strings.Count(second.Text, "failed on") != 1 {
		t.Errorf("want one sentence for all the checks:\n%s", second.Text)
	}
}

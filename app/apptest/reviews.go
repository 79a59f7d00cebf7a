package apptest

import (
	"fmt"
	"slices"
	"strings"
)

// RedBranch is a failing branch on Reviews, as the API gives it.
type RedBranch struct {
	Thread      Thread
	Repository  string
	Branch      string
	Commit      struct{ SHA, Title, URL string }
	Pusher      string
	PullRequest Thread         `json:"pull_request"`
	Checks      []FailingCheck `json:"failing_checks"`
	TakenBy     string         `json:"taken_by"`
}

// FailingCheck is one of a RedBranch's checks.
type FailingCheck struct {
	Context   string
	Workflow  string
	SHA       string
	TargetURL string `json:"target_url"`
}

func (b RedBranch) line() string {
	words := []string{b.Branch + ": fails"}
	for _, check := range b.Checks {
		words = append(words, check.Context)
	}
	line := strings.Join(words, " ")
	if b.TakenBy != "" {
		line += ", " + b.TakenBy + " is on it"
	}
	return line
}

type reviewsEntry struct {
	Thread struct {
		Title string
		Draft bool
	}
	Direct    bool
	Teams     []string
	Standing  string
	WaitingOn []struct{ Name string } `json:"waiting_on"`
}

type reviews struct {
	RedBranches []RedBranch `json:"red_branches"`
	Requests    []reviewsEntry
	Changed     []reviewsEntry `json:"changed_since_review"`
	OnMe        []reviewsEntry `json:"waiting_on_you"`
	OnOthers    []reviewsEntry `json:"waiting_on_others"`
}

func (a *App) reviews(login string) (all reviews) {
	a.T.Helper()
	a.As(login).Get("/api/user/reviews").Into(&all)
	return all
}

// RedBranches reads the failing branches on someone's Reviews.
func (a *App) RedBranches(login string) []RedBranch {
	a.T.Helper()
	return a.reviews(login).RedBranches
}

// WantReviews checks someone's Reviews, written as one line for each entry, in this order:
//
//	main: fails lint test, bob is on it
//	TITLE: asks you
//	TITLE: asks backend (draft)
//	TITLE: changed since review
//	TITLE: approved
//	TITLE: waits on [{bob}]
func (a *App) WantReviews(login string, want ...string) {
	a.T.Helper()
	all := a.reviews(login)
	var got []string
	for _, branch := range all.RedBranches {
		got = append(got, branch.line())
	}
	for _, e := range all.Requests {
		if e.Direct {
			e.Teams = []string{"you"}
		}
		if e.Thread.Draft {
			e.Teams = append(e.Teams, "(draft)")
		}
		got = append(got, e.Thread.Title+": asks "+strings.Join(e.Teams, " "))
	}
	for _, e := range all.Changed {
		got = append(got, e.Thread.Title+": changed since review")
	}
	for _, e := range all.OnMe {
		got = append(got, e.Thread.Title+": "+e.Standing)
	}
	for _, e := range all.OnOthers {
		got = append(got, fmt.Sprint(e.Thread.Title, ": waits on ", e.WaitingOn))
	}
	if !slices.Equal(got, want) {
		a.T.Fatalf("%s's Reviews: want %q, got %q", login, want, got)
	}
}

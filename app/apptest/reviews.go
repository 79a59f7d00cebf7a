package apptest

import (
	"fmt"
	"slices"
	"strings"
)

// WantReviews checks someone's Reviews, written as one line for each entry.
func (a *App) WantReviews(login string, want ...string) {
	a.T.Helper()
	type entry struct {
		Thread    struct{ Title string }
		Direct    bool
		Teams     []string
		Standing  string
		WaitingOn []struct{ Name string } `json:"waiting_on"`
	}
	var reviews struct {
		Requests []entry
		OnMe     []entry `json:"waiting_on_you"`
		OnOthers []entry `json:"waiting_on_others"`
	}
	a.As(login).Get("/api/user/reviews").Into(&reviews)
	var got []string
	for _, e := range reviews.Requests {
		if e.Direct {
			e.Teams = []string{"you"}
		}
		got = append(got, e.Thread.Title+": asks "+strings.Join(e.Teams, " "))
	}
	for _, e := range reviews.OnMe {
		got = append(got, e.Thread.Title+": "+e.Standing)
	}
	for _, e := range reviews.OnOthers {
		got = append(got, fmt.Sprint(e.Thread.Title, ": waits on ", e.WaitingOn))
	}
	if !slices.Equal(got, want) {
		a.T.Fatalf("%s's Reviews: want %q, got %q", login, want, got)
	}
}

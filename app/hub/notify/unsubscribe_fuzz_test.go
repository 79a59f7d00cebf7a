package notify_test

import (
	"path"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/model"
)

func FuzzUnsubscribeToken(f *testing.F) {
	app := apptest.New(f)
	issue := app.As("alice").OpenIssue("Flaky test").Assign("bob")
	genuine := path.Base(app.Hub.UnsubscribeURL(model.UserID(app.As("bob").Get("/api/user").ID()), model.ThreadID(issue.ID)))
	for _, seed := range []string{
		genuine, "", "1-1-", "-1--1-", "99999999999999999999-1-x", "0" + genuine, "+" + genuine, " " + genuine, genuine + "=", genuine + "\n",
		strings.ToUpper(genuine), genuine[:len(genuine)-1], "2" + genuine[1:], strings.Replace(genuine, "-1-", "-2-", 1),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, token string) {
		link, err := app.Hub.ReadUnsubscribeLink(t.Context(), token)
		if token == genuine {
			if err != nil || int64(link.Thread.ID) != issue.ID {
				t.Errorf("the genuine token gives %+v, %v", link, err)
			}
			return
		}
		for _, err := range []error{err, app.Hub.UseUnsubscribeLink(t.Context(), token, false)} {
			if model.KindOf(err) != model.KindNotFound {
				t.Errorf("%q: want it not found, got %v", token, err)
			}
		}
	})
}

package notify_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
)

func TestBadNotificationSettingsNameTheirField(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).As("bob")
	hours := func(field string, value any) apptest.JSON {
		body := apptest.JSON{"days": []string{"mon"}, "starts_at": "09:00", "ends_at": "18:00", "timezone": "UTC"}
		body[field] = value
		return body
	}
	for _, c := range []struct {
		method, path, says string
		body               apptest.JSON
	}{
		{"PUT", "/schedule", `timezone: \"Mars/Olympus\"`, hours("timezone", "Mars/Olympus")},
		{"PUT", "/schedule", "days: ", hours("days", []string{})},
		{"PUT", "/schedule", "days: ", hours("days", "mon")},
		{"PUT", "/schedule", "starts_at: ", hours("starts_at", "9:75")},
		{"PUT", "/schedule", "ends_at: ", hours("ends_at", "late")},
		{"PUT", "/schedule", "break_through: ", hours("break_through", []string{"fire"})},
		{"PUT", "/preferences", "event: ", apptest.JSON{"event": "push", "channel": "email", "mode": "off"}},
		{"PUT", "/preferences", "channel: ", apptest.JSON{"event": "mention", "channel": "fax", "mode": "off"}},
		{"PUT", "/preferences", "mode: ", apptest.JSON{"event": "mention", "channel": "email", "mode": "weekly"}},
		{"PUT", "/dnd", "until: ", apptest.JSON{}},
		{"PUT", "/away", "until: ", apptest.JSON{"until": "2020-01-01"}},
		{"PUT", "/digest", "at: ", apptest.JSON{"at": "noonish"}},
		{"PUT", "/reminders", "older_than: ", apptest.JSON{"older_than": "-1h"}},
		{"POST", "/mutes", "subject_type: ", apptest.JSON{"subject_type": "planet", "subject_id": 1}},
		{"POST", "/mutes", "subject_id: ", apptest.JSON{"subject_type": "thread"}},
		{"POST", "/mutes", "login: ", apptest.JSON{"subject_type": "actor", "login": "nobody"}},
		{"POST", "/mutes", "until: ", apptest.JSON{"subject_type": "bots", "until": "soon"}},
	} {
		bob.Try(c.method, apptest.Notifications+c.path, c.body).Want(http.StatusUnprocessableEntity, `"message":"`+c.says)
	}
	bob.Get(apptest.Notifications+"/schedule").Want(http.StatusOK, `"days":[]`)
}

func TestScheduleTakesOrdinarySpellings(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).As("bob")
	bob.Put(apptest.Notifications+"/schedule", apptest.JSON{"days": []string{"WED", " monday", "Mon"}, "starts_at": "9:00", "ends_at": "24:00", "timezone": "asia/calcutta", "break_through": []string{"Mention"}}).
		Want(http.StatusOK, `"days":["mon","wed"],"starts_at":"09:00","ends_at":"24:00","timezone":"Asia/Calcutta","break_through":["mention"]`)
}

func TestSettingsSayHowARequestWouldArriveNow(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob, browser := app.As("bob"), app.SignIn("bob")
	says := func(end string) {
		t.Helper()
		sentence := "A review request made now would reach your inbox at once, " + end
		bob.Get(apptest.Notifications+"/schedule").Want(http.StatusOK, sentence)
		browser.Get("/settings/notifications").Want(http.StatusOK, sentence)
	}
	says("and by mail at once.")
	bob.Prefer("review:requested", "email", "digest")
	says("and by mail Tue 10:05, in a digest.")
	bob.SetSchedule("tue 06:00-09:00 UTC")
	says("and by mail next Tue 06:00, when your hours begin.")
	bob.Prefer("review:requested", "email", "off")
	says("but not by mail (you turned mail off for review requests).")
}

func TestOutsiderCannotMuteWhatTheyCannotSee(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	dave := app.AddUser("dave")
	repo, org := acmeAPI(app)
	for subject, id := range map[string]int64{"thread": app.As("alice").OpenIssue("Secret").ID, "repository": repo, "organization": org, "actor": 999} {
		dave.Try(http.MethodPost, apptest.Notifications+"/mutes", apptest.JSON{"subject_type": subject, "subject_id": id}).Want(http.StatusNotFound).WantNot("acme")
	}
}

package gitlab

import (
	"strings"
	"testing"

	"belfry/app/forge"
)

func TestSystemNotesSayWhoWasAskedAndHowItWent(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		"requested review from @bob":                                                          "review_requested bob",
		"requested review from @bob and removed approval":                                     "review_requested bob",
		"requested review from @a.b, @c-d, and @e_f and removed review request for @g and @h": "review_requested a.b, review_requested c-d, review_requested e_f, review_withdrawn g, review_withdrawn h",
		"assigned to @bob and unassigned @carol":                                              "assigned bob",
		"unassigned @carol":                                                                   "",
		"changed title from **x** to **assigned to @bob**":                                    "",
		"approved this merge request":                                                         "reviewed approved",
		"unapproved this merge request":                                                       "",
		"requested changes":                                                                   "reviewed changes_requested",
		"marked this merge request as **ready**":                                              "opened",
	} {
		got := forge.Map(listedNote{System: true, Body: body}.changes(forge.Thread{}), func(c forge.Change) string {
			logins := forge.Map(c.People, func(p forge.Person) string { return p.Login })
			return strings.TrimSpace(string(c.Action) + " " + strings.Join(logins, "+") + string(c.Verdict))
		})
		if strings.Join(got, ", ") != want {
			t.Errorf("%q says %q, want %q", body, got, want)
		}
	}
}

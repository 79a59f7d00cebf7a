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
		"unapproved this merge request":                                                       "review_dismissed bob",
		"reset approvals from @a, @b, and @c by pushing to the branch":                        "review_dismissed a, review_dismissed b, review_dismissed c",
		"added 2 commits\n\n<ul><li>1a - See (start_sha=ff)</li></ul>\n\n[Compare with previous version](/diffs?diff_id=7&start_sha=c0ffee)": "head_moved c0ffee",
		"started a merge train": "enqueued",
		"added this merge request to the [merge train](/acme/api/-/merge_trains) at position 2":                       "enqueued",
		"enabled automatic add to merge train when checks pass":                                                       "",
		"removed this merge request from the merge train":                                                             "dequeued bob removed it",
		"removed this merge request from the merge train because source branch was updated":                           "dequeued source branch was updated",
		"removed this merge request from the merge train because [the pipeline](/p/1) failed. [Learn more](/help#a).": "dequeued the pipeline failed",
		"requested changes":                      "reviewed changes_requested",
		"marked this merge request as **ready**": "readied",
	} {
		got := forge.Map(listedNote{System: true, Body: body, Author: user{Username: "bob"}}.changes(forge.Thread{}, nil), func(c forge.Change) string {
			logins := forge.Map(c.People, func(p forge.Person) string { return p.Login })
			return strings.TrimSpace(string(c.Action) + " " + strings.Join(logins, "+") + string(c.Verdict) + c.Cause + c.Push.Before)
		})
		if strings.Join(got, ", ") != want {
			t.Errorf("%q says %q, want %q", body, got, want)
		}
	}
}

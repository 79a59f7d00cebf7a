package gitea_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"belfry/app/forge"
	"belfry/app/model"
)

func TestTimelines(t *testing.T) {
	t.Parallel()
	entry := func(kind string, by forge.Person, fields string) string {
		return fmt.Sprintf(`{"type": %q, "user": {"id": %d, "login": %q}, "created_at": "2026-03-02T10:00:00Z", %s}`, kind, by.ID, by.Login, fields)
	}
	push := func(by forge.Person, isForced bool, shas string) string {
		return entry("pull_push", by, `"body": `+strconv.Quote(fmt.Sprintf(`{"is_force_push": %t, "commit_ids": [%s]}`, isForced, shas)))
	}
	first, second := entry("review", bob, `"review_id": 1`), entry("review", bob, `"review_id": 2`)
	dismissal := entry("dismiss_review", alice, `"review_id": 1`)
	const flagged = `{"id": 1, "state": "APPROVED", "commit_id": "decade", "dismissed": true}`
	const approved = "bob reviewed approved decade"

	for name, c := range map[string]struct {
		timeline []string
		reviews  string
		want     []string
	}{
		"a dismissal":            {[]string{first, dismissal}, flagged, []string{approved, "alice review_dismissed bob"}},
		"a dismissal taken back": {[]string{first, dismissal}, merge(flagged, `{"dismissed": false}`), []string{approved}},
		"a newer verdict":        {[]string{first, second}, flagged + `, {"id": 2, "state": "REQUEST_CHANGES"}`, []string{approved, "bob reviewed changes_requested"}},
		"a dismissal, then a verdict": {
			[]string{first, dismissal, second}, flagged + `, {"id": 2, "state": "APPROVED"}`, []string{approved, "bob reviewed approved"},
		},
		"a dismissal, then a comment": {
			[]string{first, dismissal, second}, flagged + `, {"id": 2, "state": "COMMENT"}`, []string{approved, "alice review_dismissed bob", "bob reviewed commented"},
		},
		"the commits that it opened with": {timeline: []string{push(alice, false, `"decade", "c0ffee"`)}},
		"a push":                          {timeline: []string{push(alice, false, `"decade"`), push(bob, false, `"facade", "c0ffee"`)}, want: []string{"bob head_moved"}},
		"a forced push":                   {timeline: []string{push(bob, true, `"decade", "c0ffee"`)}, want: []string{"bob head_moved decade"}},
		"a push of an earlier head":       {timeline: []string{push(alice, false, `"decade"`), push(bob, false, `"facade"`), push(bob, true, "")}},
		"ready":                           {timeline: []string{entry("change_title", bob, `"old_title": "WIP: Index", "new_title": "Index"`)}, want: []string{"bob readied"}},
	} {
		t.Run(name, func(t *testing.T) {
			changes, err := serve(t, answers{
				"/pulls/2":           `{"number": 2, "state": "open", "head": {"sha": "c0ffee"}, "created_at": "2026-03-02T08:00:00Z"}`,
				"/issues/2/timeline": "[" + strings.Join(c.timeline, ",") + "]",
				"/pulls/2/reviews":   "[" + c.reviews + "]",
			}).ThreadChanges(t.Context(), api, model.Pull, 2, hour(9))
			wantLines(t, changes, err, func(c forge.Change) string {
				words := []string{c.Actor.Login, string(c.Action), string(c.Verdict), c.Note.SHA, c.Push.Before}
				for _, p := range c.People {
					words = append(words, p.Login)
				}
				return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
			}, append(c.want, "seen")...)
		})
	}
}

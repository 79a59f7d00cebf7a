package gitlab

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/markdown"
	"belfry/app/model"
)

type listedNote struct {
	ID           int64      `json:"id"`
	Body         string     `json:"body"`
	Author       user       `json:"author"`
	System       bool       `json:"system"`
	Internal     bool       `json:"internal"`
	Confidential bool       `json:"confidential"` // the older name for Internal
	CreatedAt    forge.Time `json:"created_at"`
}

// System notes are the API's only record of who requested a review, assigned someone or gave
// a verdict, and when. GitLab writes them in English whatever the reader's language.
var (
	notedVerdicts = map[string]model.Verdict{
		"approved this merge request": model.Approved,
		"requested changes":           model.ChangesRequested,
		"left review comments":        model.Commented,
	}
	notedActions = map[string]forge.Action{
		"assigned to":                forge.Assigned,
		"requested review from":      forge.ReviewRequested,
		"removed review request for": forge.ReviewWithdrawn,
	}
	// A note may hold two clauses: "requested review from @a and @b and removed review request for @c".
	clause = regexp.MustCompile(`^(assigned to|requested review from|removed review request for) ((?:@[\w.-]+(?:, and |, | and )?)+)`)
	handle = regexp.MustCompile(`@([\w.-]+)`)
)

const markedReady = "marked this merge request as **ready**"

func (n listedNote) changes(thread forge.Thread) []forge.Change {
	c := forge.Change{Actor: n.Author.person(), At: n.CreatedAt.Time}
	switch verdict, isVerdict := notedVerdicts[n.Body]; {
	case !n.System:
		c.Action = forge.Commented
		c.Note = forge.Note{ID: n.ID, URL: fmt.Sprintf("%s#note_%d", thread.URL, n.ID), Mentions: markdown.Mentions(n.Body), IsInternal: n.Internal || n.Confidential}
	case isVerdict:
		c.Action, c.Verdict, c.Note.ID = forge.Reviewed, verdict, n.ID
	case n.Body == markedReady:
		c.Action = forge.Opened
	default:
		return changesPerPerson(c, n.Body, slices.Concat(thread.Assignees, thread.Reviewers))
	}
	return []forge.Change{c}
}

// changesPerPerson gives one change for each person in a system note. Those who are no
// longer on the thread are known only by their login.
func changesPerPerson(c forge.Change, body string, known []forge.Person) []forge.Change {
	var changes []forge.Change
	for match := clause.FindStringSubmatch(body); match != nil; match = clause.FindStringSubmatch(body) {
		body = body[len(match[0]):]
		c.Action = notedActions[match[1]]
		for _, name := range handle.FindAllStringSubmatch(match[2], -1) {
			c.People = []forge.Person{{Login: name[1]}}
			if i := slices.IndexFunc(known, func(p forge.Person) bool { return strings.EqualFold(p.Login, name[1]) }); i >= 0 {
				c.People[0] = known[i]
			}
			changes = append(changes, c)
		}
	}
	return changes
}

package gitlab

import (
	"slices"

	"belfry/app/forge"
	"belfry/app/model"
)

// participant is an assignee or a reviewer. Only new versions give a reviewer's state.
type participant struct {
	user
	State       string `json:"state"`
	ReRequested bool   `json:"re_requested"`
}

func findParticipant(list []participant, person participant) (participant, bool) {
	i := slices.IndexFunc(list, func(p participant) bool { return p.user == person.user })
	if i < 0 {
		return participant{}, false
	}
	return list[i], true
}

// added includes a reviewer who was asked again.
func added(d diff[[]participant]) (people []forge.Person) {
	for _, now := range d.Current {
		if _, known := findParticipant(d.Previous, now); !known || now.ReRequested {
			people = append(people, now.person())
		}
	}
	return people
}

func removed(d diff[[]participant]) (people []forge.Person) {
	for _, before := range d.Previous {
		if _, kept := findParticipant(d.Current, before); !kept {
			people = append(people, before.person())
		}
	}
	return people
}

// An approval is missing here because it comes as an action of its own.
var reviewerVerdicts = map[string]model.Verdict{"requested_changes": model.ChangesRequested, "reviewed": model.Commented}

func (h threadHook) verdicts(base forge.Change) (changes []forge.Change) {
	for _, now := range h.Changes.Reviewers.Current {
		before, _ := findParticipant(h.Changes.Reviewers.Previous, now)
		if verdict := reviewerVerdicts[now.State]; verdict != "" && before.State != now.State && !now.ReRequested {
			base.Action, base.Actor, base.Verdict = forge.Reviewed, now.person(), verdict
			changes = append(changes, base)
		}
	}
	return changes
}

// dismissal is an approval that was taken back. Only its reviewer can do that, or else a push that
// resets approvals. The user is then the pusher, and only a system note names all who lost theirs.
func (h threadHook) dismissal(c forge.Change) forge.Change {
	if !h.Attributes.IsBySystem {
		c.Action, c.People = forge.ReviewDismissed, []forge.Person{c.Actor}
		return c
	}
	c.NeedsCatchUp = true
	for _, reviewer := range h.Reviewers {
		if reviewer.State == "unapproved" {
			c.Action, c.People = forge.ReviewDismissed, append(c.People, reviewer.person())
		}
	}
	return c
}

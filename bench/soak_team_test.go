//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// The sample team works on GitHub in groups, each with a repository that half of the group watches.
// Everyone opens a pull request a week, which two others review; each takes ten hours and nine events.
const (
	teamSize     = 500
	groupSize    = 10
	pullsPerHour = 10
	dayBegins    = 8
	dayEnds      = 18
)

type team struct {
	*soakedBelfry
	random        *rand.Rand
	lastID, pulls int
	unsent        []func() error // this hour's webhooks, which are all about different threads
	open          []*pull

	// What should have arrived so far.
	events, webhooks, chatRequests int
}

type pull struct {
	number, serial, group int
	people                []int // the author, then the reviewers
	openedAt              time.Time
	stage                 int
}

func (p *pull) label() string {
	return []string{securityLabel, dependenciesLabel, "bug", "feature", "docs"}[p.serial%5]
}

func (p *pull) title() string {
	return fmt.Sprintf("A sample pull request about %s, number %d", p.label(), p.number)
}

func hasHours(person int) bool { return person%3 == 0 }

func newTeam(b *soakedBelfry, chat *soakChat) *team {
	w := &team{soakedBelfry: b, random: rand.New(rand.NewPCG(1, 2))}
	b.api.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "github", "url": "https://github.example", "secret": forgetest.Secret})
	for group := range teamSize / groupSize {
		rig.Must(b.t, w.sign("push", group, 0, rig.JSON{})())
	}
	for i := range teamSize {
		b.api.Post("/api/admin/users", rig.JSON{"login": sample(i), "email": sample(i) + "@example.com"})
		b.api.Put(fmt.Sprint("/api/admin/connections/corp/identities/", i+1), rig.JSON{"login": sample(i)})
		person := b.api.As(sample(i))
		if i%2 == 0 {
			person.Put(fmt.Sprintf("/api/repos/acme@corp/repo%d/subscription", i/groupSize), nil)
		}
		w.addRulesAndChat(i, chat)
		if hasHours(i) {
			person.Put(inboxAPI+"/schedule", rig.JSON{
				"days": []string{"mon", "tue", "wed", "thu", "fri"}, "starts_at": "09:00", "ends_at": "17:00", "timezone": "America/New_York",
			})
		}
	}
	return w
}

// workAnHour starts new pull requests and takes each open one a step further.
func (w *team) workAnHour() {
	for range pullsPerHour {
		w.lastID++
		w.pulls++
		w.open = append(w.open, &pull{number: w.lastID, serial: w.pulls, group: w.random.IntN(teamSize / groupSize), people: w.random.Perm(groupSize)[:3], openedAt: w.now()})
	}
	var still []*pull
	for _, p := range w.open {
		if w.step(p) {
			still = append(still, p)
		}
	}
	w.open = still
	repeat(w.t, len(w.unsent), 4, func(i int) error { return w.unsent[i]() })
	w.unsent = nil
}

func (w *team) step(p *pull) (isOpen bool) {
	p.stage++
	w.lastID++
	person := func(role int) int { return p.group*groupSize + p.people[role] }
	sha := fmt.Sprintf("%040x", p.number)
	thread := rig.JSON{
		"number": p.number, "title": p.title(), "state": "open", "user": forgeAccount(person(0)),
		"html_url": fmt.Sprintf("https://github.example/acme/repo%d/pull/%d", p.group, p.number), "head": rig.JSON{"sha": sha},
		"created_at": p.openedAt, "updated_at": w.now(), "pull_request": rig.JSON{}, "labels": []rig.JSON{{"name": p.label()}},
	}
	note := func(role int) rig.JSON {
		return rig.JSON{"id": w.lastID, "body": "A sample.", "user": forgeAccount(person(role)), "created_at": w.now(), "submitted_at": w.now(), "state": "approved"}
	}
	event, actor, body := "pull_request", 0, rig.JSON{}
	switch p.stage {
	case 1:
		body = rig.JSON{"action": "opened", "pull_request": thread}
	case 2, 3:
		body = rig.JSON{"action": "review_requested", "pull_request": thread, "requested_reviewer": forgeAccount(person(p.stage - 1))}
		if hasChat(person(p.stage-1)) && p.label() != dependenciesLabel {
			w.chatRequests++
		}
	case 4:
		event, body = "status", rig.JSON{"sha": sha, "context": "ci/test", "state": "success", "updated_at": w.now()}
		w.events--
	case 5, 6, 7:
		event, actor = "issue_comment", p.stage%3
		body = rig.JSON{"action": "created", "issue": thread, "comment": note(actor)}
	case 8, 9:
		event, actor = "pull_request_review", p.stage-7
		body = rig.JSON{"action": "submitted", "pull_request": thread, "review": note(actor)}
	default:
		thread["state"], thread["merged"] = "closed", true
		body["action"], body["pull_request"] = "closed", thread
	}
	w.events++
	w.webhooks++
	if send := w.sign(event, p.group, person(actor), body); p.stage == 1 {
		rig.Must(w.t, send())
		w.checkRules(p)
	} else {
		w.unsent = append(w.unsent, send)
	}
	return thread["state"] == "open"
}

func forgeAccount(person int) rig.JSON { return rig.JSON{"id": person + 1, "login": sample(person)} }

func (w *team) sign(event string, group, sender int, body rig.JSON) (send func() error) {
	body["sender"] = forgeAccount(sender)
	body["repository"] = rig.JSON{"id": group + 1, "owner": rig.JSON{"id": 1000, "login": "acme"}, "full_name": fmt.Sprint("acme/repo", group)}
	payload, err := json.Marshal(body)
	rig.Must(w.t, err)
	return signHook(w.url+"/hooks/corp", forgetest.Request{Kind: model.GitHub, Event: event, Payload: string(payload)})
}

// readInboxes has a fifth of the team read theirs, so everyone does once a week.
func (w *team) readInboxes() {
	for i := int(w.now().Weekday()) - 1; i < teamSize; i += 5 {
		person := w.api.As(sample(i))
		person.Get(inboxAPI)
		person.Post(inboxAPI+"/read", rig.JSON{"all": true})
	}
}

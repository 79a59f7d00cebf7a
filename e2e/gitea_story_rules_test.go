//go:build e2e

package e2e

import (
	"fmt"

	"belfry/e2e/rig"
)

func (s *giteaStory) addRule(login, filter, action string) {
	s.belfry.API.As(login).Post("/api/user/rules", rig.JSON{"filter": filter, "action": action})
}

// Nobody watches anything. Dave has the same rules as bob and carol, and may not read the repository.
func (s *giteaStory) followRules() {
	var teams struct{ Data []struct{ ID int64 } }
	s.forge.API.Get("/orgs/" + s.org + "/teams/search?q=staff").Into(&teams)
	s.forge.API.Delete(fmt.Sprint("/teams/", teams.Data[0].ID, "/members/dave"))
	s.syncNow()
	for login, filters := range map[string][]string{"bob": {"path:billing/**"}, "carol": {"label:security"}, "dave": {"path:billing/**", "label:security", "org:" + s.org}} {
		for _, filter := range filters {
			s.addRule(login, filter, "follow")
		}
	}
	label := s.repo.API.Post("/labels", rig.JSON{"name": "Security", "color": "#ee0701"}).Created().ID

	const tax, search = "alice opened pull request #2: Tax", "alice opened pull request #1: Search"
	s.step(func() {
		s.repo.OpenPullAdding("search", "Search", "search/index.go")
		s.repo.OpenPullAdding("tax", "Tax", "a.md", "api/a.go", "api/b.go", "billing/eu/vat.go") // The folder is on the second page.
	}, func() {
		s.wantInbox("bob", tax+" ×1")
		s.wantMailed("bob", "your rule “path:billing/**” follows this thread")
		s.wantInbox("carol")
	})
	s.step(func() { s.repo.API.Post("/issues/1/labels", rig.JSON{"labels": []int64{label}}) }, func() {
		s.wantInbox("carol", search+" ×1")
		s.wantMailed("carol", "your rule “label:security” follows this thread")
	})
	s.step(func() {
		s.repo.API.Delete(fmt.Sprint("/issues/1/labels/", label))
		s.repo.API.Post("/issues/1/labels", rig.JSON{"labels": []int64{label}})
		s.repo.PushAdding(1, "billing/plans.go")
	}, func() {
		s.wantInbox("bob", search+" ×1", tax+" ×1")
		s.wantInbox("carol", search+" ×1")
		s.wantInbox("dave")
		s.wantMailed("dave")
	})
}

package web_test

import (
	"path"

	"belfry/app/apptest"
)

// addOtherKinds adds a failing branch, a thread of each further kind, a review, a comment, and a repository for an issue to move to.
func (w *walkWorld) addOtherKinds() {
	alice := w.As("alice").In("acme/skunkworks")
	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "annex", "private": true})
	for _, login := range []string{"carol", "heidi"} {
		alice.Put("/api/repos/acme/annex/collaborators/"+login, nil)
	}

	w.As("bob").In("acme/skunkworks").WatchOnly("builds")
	alice.Push("main", apptest.SHA("1"), "Moonshot launch")
	alice.SetStatus(apptest.SHA("1"), "Moonshot check", "failure")
	w.names[":branch"], w.names["builds/:n"] = "main", w.RedBranches("bob")[0].Thread.Number

	discussion := alice.Open("discussions", apptest.JSON{"title": "Moonshot ideas"})
	alert := alice.Open("alerts", apptest.JSON{"title": "Moonshot leak"})
	deployment := alice.Open("deployments", apptest.JSON{"environment": "Moonshot pad", "reviewers": []string{"bob"}})
	w.names["discussions/:n"], w.names["alerts/:n"], w.names["deployments/:n"] = discussion.Number, alert.Number, deployment.Number

	var comment apptest.Thread
	alice.Post(alice.RepoAPI()+"/commits/"+apptest.HeadSHA+"/comments", apptest.JSON{"body": "Moonshot remark"}).Into(&comment)
	w.names["comments/:id"], w.names["commits/:n"] = comment.ID, path.Base(comment.URL)
	w.names["reviews/:id"] = w.As("carol").Post(w.pull.PullAPI()+"/reviews", apptest.JSON{"event": "APPROVE"}).ID()
}

package demo

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/hub/inbox"
	"belfry/app/hub/local"
	"belfry/app/model"
)

const mainBranch = "main"

// latestNews gives the reviewer a request on a draft, a pull request that has
// changed since they asked for changes, and a failing branch that someone is on.
func (d *Demo) latestNews(ctx context.Context) error {
	s := &story{Demo: d, ref: access.ThreadRef{Repo: Org + "/api"}, head: "c41d7a90"}
	s.openDraft("dinesh", "Cache stock levels for the product pages")
	s.ask("dinesh", local.Reviewers{Logins: []string{Reviewer}})

	s.open("farah", model.Pull, "Allow partial refunds on gift cards")
	s.review(Reviewer, "REQUEST_CHANGES", "Two refunds at once could exceed the balance.")
	s.then(func(ctx context.Context) error {
		return only(s.hub.EditThread(ctx, s.as("farah"), s.ref, local.ThreadEdit{HeadSHA: new("9be0f3d2")}))
	})

	s.breakMain("emma", "carol", "Store order totals in cents")
	return s.play(ctx)
}

// urgentNews asks the reviewer a question, which a later review then follows.
func (d *Demo) urgentNews(ctx context.Context) error {
	s := &story{Demo: d, ref: access.ThreadRef{Repo: Org + "/api"}, head: "3d8b16fa"}
	s.open("carol", model.Pull, "Charge a card only once when the gateway times out")
	s.check(model.CheckSuccess)
	s.ask("carol", local.Reviewers{Logins: []string{Reviewer, "dinesh"}})
	s.comment("dinesh", "Reproduced on staging by delaying the gateway for 31 seconds.")
	s.then(func(ctx context.Context) error {
		return d.triage(ctx, inbox.TriageRequest{Action: model.MarkRead, All: true, Filter: model.InboxFilter{Search: "gateway"}})
	})
	s.comment("carol", urgentQuestion)
	s.review("dinesh", "APPROVE", "The refund script is ready for the 14 orders so far.")
	return s.play(ctx)
}

// breakMain merges a pull request after which two checks fail, and has someone take the branch.
func (s *story) breakMain(author, taker, title string) {
	const sha = "e7a2c5b81f04d9637a0c1e5b2d8f4a6c90b3d715"
	s.open(author, model.Pull, title)
	s.review(Reviewer, "APPROVE", "Looks right to me.")
	s.then(func(ctx context.Context) error {
		return only(s.hub.MergePullAs(ctx, s.as(author), s.ref, sha, local.Seen{}))
	})
	for _, status := range []local.Status{
		{Context: "lint", State: model.CheckSuccess},
		{Context: "test (postgres 16)", State: model.CheckFailure},
		{Context: "test (postgres 17)", State: model.CheckFailure},
	} {
		status.SHA, status.Workflow = sha, "CI"
		s.then(func(ctx context.Context) error { return only(s.hub.SetStatus(ctx, s.as(bot), s.ref.Repo, status)) })
	}
	s.then(func(ctx context.Context) error {
		return s.hub.TakeBranch(ctx, s.users[taker], access.ThreadRef{Repo: s.ref.Repo, Number: 1}, "")
	})
}

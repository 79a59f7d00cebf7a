package api

import (
	"net/http"

	"belfry/app/hub/local"
	"belfry/app/model"
)

func (h threadHandlers) actionRoutes(r routes) {
	repo := r.callers.Under("/repos/:owner/:repo")
	deleteComment := withoutFields(func(r *request) error { return r.done(h.local.DeleteComment(r.Ctx, r.Actor, r.Slug(), r.ID("id"))) })
	repo.DELETE("/issues/comments/:id", deleteComment)
	repo.DELETE("/comments/:id", deleteComment)
	repo.POST("/issues/:n/transfer", h.moveIssue)

	repo.PUT("/pulls/:n/merge", h.mergePull)
	repo.PUT("/pulls/:n/reviews/:id/dismissals", withoutFields(func(r *request) error {
		return r.answerThread(http.StatusOK)(h.local.DismissReview(r.Ctx, r.Actor, r.ThreadRef(model.Pull), r.ID("id")))
	}))
	repo.PUT("/pulls/:n/merge-queue", withoutFields(func(r *request) error {
		return r.answerThread(http.StatusOK)(h.local.EnqueuePull(r.Ctx, r.Actor, r.ThreadRef(model.Pull)))
	}))
	repo.DELETE("/pulls/:n/merge-queue", h.dequeuePull)
}

func (h threadHandlers) moveIssue(r *request) error {
	var in struct {
		Repository string `json:"repository"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.answerThread(http.StatusOK)(h.local.MoveIssue(r.Ctx, r.Actor, r.ThreadRef(model.Issue), in.Repository))
}

func (h threadHandlers) mergePull(r *request) error {
	var in struct {
		SHA string `json:"merge_commit_sha"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.answerThread(http.StatusOK)(h.local.MergePullAs(r.Ctx, r.Actor, r.ThreadRef(model.Pull), in.SHA, local.Seen{}))
}

func (h threadHandlers) dequeuePull(r *request) error {
	var in struct {
		Reason string `json:"reason"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.answerThread(http.StatusOK)(h.local.DequeuePull(r.Ctx, r.Actor, r.ThreadRef(model.Pull), in.Reason))
}

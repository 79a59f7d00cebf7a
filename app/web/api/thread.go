package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"belfry/app/hub/access"
	"belfry/app/hub/conversation"
	"belfry/app/hub/local"
	"belfry/app/model"
)

// threadHandlers serve threads and checks.
type threadHandlers struct {
	access        *access.Access
	local         *local.Local
	conversations *conversation.Conversations
}

func (h threadHandlers) addRoutes(r routes) {
	repo := r.callers.Under("/repos/:owner/:repo")
	repo.POST("/issues", h.openThread(model.Issue))
	repo.GET("/issues/:n", h.getThread(model.Issue))
	repo.PATCH("/issues/:n", h.editThread(model.Issue))
	repo.POST("/issues/:n/comments", h.createComment(model.Issue, (*request).decode))
	repo.POST("/issues/:n/assignees", changeAssignees(http.StatusCreated, h.local.Assign))
	repo.DELETE("/issues/:n/assignees", changeAssignees(http.StatusOK, h.local.Unassign))

	repo.POST("/pulls", h.openThread(model.Pull))
	repo.GET("/pulls/:n", h.getThread(model.Pull))
	repo.PATCH("/pulls/:n", h.editThread(model.Pull))
	repo.POST("/pulls/:n/requested_reviewers", changeReviewers(http.StatusCreated, h.local.RequestReview))
	repo.DELETE("/pulls/:n/requested_reviewers", changeReviewers(http.StatusOK, h.local.WithdrawRequest))
	repo.POST("/pulls/:n/comments", h.createComment(model.Pull, (*request).decodeKnown))
	repo.POST("/pulls/:n/reviews", h.createReview)

	repo.POST("/releases", h.createRelease)
	repo.PATCH("/releases/:id", h.editRelease)
	repo.POST("/statuses/:sha", h.setStatus)

	h.actionRoutes(r)
	h.kindRoutes(r)
}

func (h threadHandlers) getThread(kind model.ThreadKind) handler {
	return func(r *request) error {
		return r.answerThread(http.StatusOK)(h.access.Thread(r.Ctx, r.User(), r.ThreadRef(kind)))
	}
}

type factsInput struct {
	Labels    *[]string `json:"labels"`
	Base      *string   `json:"base"`
	Head      *string   `json:"head"`
	Additions *int64    `json:"additions"`
	Deletions *int64    `json:"deletions"`
	Files     *int64    `json:"changed_files"`
	Paths     *[]string `json:"paths"`
}

// decodeWithFacts reads one body into two values. If the facts were embedded
// in the first, an error would give the Go type's name as part of the field's.
func (r *request) decodeWithFacts(into any) (local.Facts, error) {
	var facts factsInput
	r.know(&facts)
	err := r.decodeWith(func(body []byte, into any) error {
		return cmp.Or(json.Unmarshal(body, into), json.Unmarshal(body, &facts))
	}, into)
	return local.Facts(facts), err
}

func (h threadHandlers) openThread(kind model.ThreadKind) handler {
	return func(r *request) error {
		var in struct {
			Kind      model.ThreadKind `json:"-"`
			Title     string           `json:"title"`
			Body      string           `json:"body"`
			Assignees []string         `json:"assignees"`
			HeadSHA   string           `json:"head_sha"`
			IsDraft   bool             `json:"draft"`
			Facts     local.Facts      `json:"-"`
		}
		facts, err := r.decodeWithFacts(&in)
		if err != nil {
			return err
		}
		in.Kind, in.Facts = kind, facts
		r.ignorePullFields(kind)
		return r.answerThread(http.StatusCreated)(h.local.OpenThread(r.Ctx, r.Actor, r.Slug(), local.NewThread(in)))
	}
}

func (h threadHandlers) editThread(kind model.ThreadKind) handler {
	return func(r *request) error {
		var in struct {
			Title     *string     `json:"title"`
			Body      *string     `json:"body"`
			State     *string     `json:"state"`
			Assignees *[]string   `json:"assignees"`
			HeadSHA   *string     `json:"head_sha"`
			IsDraft   *bool       `json:"draft"`
			Facts     local.Facts `json:"-"`
			Seen      local.Seen  `json:"-"`
		}
		facts, err := r.decodeWithFacts(&in)
		if err != nil {
			return err
		}
		in.Facts = facts
		thread, err := h.local.EditThread(r.Ctx, r.Actor, r.ThreadRef(kind), local.ThreadEdit(in))
		r.ignorePullFields(thread.Kind) // The issues' route also edits pull requests.
		return r.answerThread(http.StatusOK)(thread, err)
	}
}

func (r *request) ignorePullFields(kind model.ThreadKind) {
	if kind == model.Issue {
		r.ignore("head_sha", "draft", "base", "head", "additions", "deletions", "changed_files", "paths")
	}
}

type threadAction[In any] func(context.Context, model.Actor, access.ThreadRef, In) (model.Thread, error)

func changeAssignees(status int, action threadAction[[]string]) handler {
	return func(r *request) error {
		var in struct {
			Assignees []string `json:"assignees"`
		}
		if err := r.decode(&in); err != nil {
			return err
		}
		return r.answerThread(status)(action(r.Ctx, r.Actor, r.ThreadRef(model.Issue), in.Assignees))
	}
}

func changeReviewers(status int, action threadAction[local.Reviewers]) handler {
	return func(r *request) error {
		var in struct {
			Logins []string `json:"reviewers"`
			Teams  []string `json:"team_reviewers"`
		}
		if err := r.decode(&in); err != nil {
			return err
		}
		return r.answerThread(status)(action(r.Ctx, r.Actor, r.ThreadRef(model.Pull), local.Reviewers(in)))
	}
}

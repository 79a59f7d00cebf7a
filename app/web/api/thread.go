package api

import (
	"context"
	"net/http"

	"belfry/app/hub/access"
	"belfry/app/hub/local"
	"belfry/app/model"
)

// threadHandlers serve local issues, pull requests, releases and checks.
type threadHandlers struct {
	access *access.Access
	local  *local.Local
}

func (s threadHandlers) addRoutes(r routes) {
	repo := r.callers.Under("/repos/:owner/:repo")
	repo.POST("/issues", s.open(model.Issue))
	repo.GET("/issues/:n", s.getThread(model.Issue))
	repo.PATCH("/issues/:n", s.edit(model.Issue))
	repo.POST("/issues/:n/comments", s.comment)
	repo.POST("/issues/:n/assignees", changeAssignees(http.StatusCreated, s.local.Assign))
	repo.DELETE("/issues/:n/assignees", changeAssignees(http.StatusOK, s.local.Unassign))

	repo.POST("/pulls", s.open(model.Pull))
	repo.GET("/pulls/:n", s.getThread(model.Pull))
	repo.PATCH("/pulls/:n", s.edit(model.Pull))
	repo.PUT("/pulls/:n/merge", s.merge)
	repo.POST("/pulls/:n/requested_reviewers", changeReviewers(http.StatusCreated, s.local.RequestReview))
	repo.DELETE("/pulls/:n/requested_reviewers", changeReviewers(http.StatusOK, s.local.WithdrawRequest))
	repo.POST("/pulls/:n/reviews", s.review)

	repo.POST("/releases", s.createRelease)
	repo.PATCH("/releases/:id", s.editRelease)
	repo.POST("/statuses/:sha", s.setStatus)
}

type threadJSON struct {
	ID       model.ThreadID `json:"id"`
	Type     string         `json:"type"`
	Number   int64          `json:"number"`
	Title    string         `json:"title"`
	State    model.State    `json:"state"`
	Draft    bool           `json:"draft"`
	HeadSHA  *string        `json:"head_sha"`
	URL      string         `json:"url"`
	ForgeURL *string        `json:"forge_url"`
}

func threadOf(t model.Thread) threadJSON {
	return threadJSON{
		ID: t.ID, Type: t.Kind.String(), Number: t.Number, Title: t.Title, State: t.State, Draft: t.IsDraft,
		HeadSHA: orNull(t.HeadSHA), URL: t.Path(), ForgeURL: orNull(t.ForgeURL),
	}
}

// answerThread answers with the thread that an action returns.
func (r *request) answerThread(status int) func(model.Thread, error) error {
	return func(thread model.Thread, err error) error {
		if err != nil {
			return err
		}
		return r.JSON(status, threadOf(thread))
	}
}

func (s threadHandlers) getThread(kind model.ThreadKind) handler {
	return func(r *request) error {
		return r.answerThread(http.StatusOK)(s.access.Thread(r.Ctx, r.User(), r.ThreadRef(kind)))
	}
}

func (s threadHandlers) open(kind model.ThreadKind) handler {
	return func(r *request) error {
		var in struct {
			Kind      model.ThreadKind `json:"-"`
			Title     string           `json:"title"`
			Body      string           `json:"body"`
			Assignees []string         `json:"assignees"`
			HeadSHA   string           `json:"head_sha"`
			IsDraft   bool             `json:"draft"`
		}
		if err := r.decode(&in); err != nil {
			return err
		}
		in.Kind = kind
		return r.answerThread(http.StatusCreated)(s.local.OpenThread(r.Ctx, r.Actor, r.Slug(), local.NewThread(in)))
	}
}

func (s threadHandlers) edit(kind model.ThreadKind) handler {
	return func(r *request) error {
		var in struct {
			Title     *string   `json:"title"`
			Body      *string   `json:"body"`
			State     *string   `json:"state"`
			Assignees *[]string `json:"assignees"`
			HeadSHA   *string   `json:"head_sha"`
			IsDraft   *bool     `json:"draft"`
		}
		if err := r.decode(&in); err != nil {
			return err
		}
		return r.answerThread(http.StatusOK)(s.local.EditThread(r.Ctx, r.Actor, r.ThreadRef(kind), local.ThreadEdit(in)))
	}
}

func (s threadHandlers) merge(r *request) error {
	if err := r.decode(&struct{}{}); err != nil {
		return err
	}
	return r.answerThread(http.StatusOK)(s.local.MergePull(r.Ctx, r.Actor, r.ThreadRef(model.Pull)))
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

type noteJSON struct {
	ID       int64          `json:"id"`
	ThreadID model.ThreadID `json:"thread_id"`
	URL      string         `json:"url"`
}

func (r *request) answerNote(note local.Note, err error) error {
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, noteJSON{ID: note.ID, ThreadID: note.Thread.ID, URL: note.Thread.Path()})
}

func (s threadHandlers) comment(r *request) error {
	var in struct {
		Body string `json:"body"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.answerNote(s.local.Comment(r.Ctx, r.Actor, r.ThreadRef(model.Issue), in.Body))
}

func (s threadHandlers) review(r *request) error {
	var in struct {
		Event string `json:"event"`
		Body  string `json:"body"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.answerNote(s.local.Review(r.Ctx, r.Actor, r.ThreadRef(model.Pull), in.Event, in.Body))
}

package web

import (
	"context"
	"net/http"

	"belfry/app/hub/access"
	"belfry/app/hub/local"
	"belfry/app/model"
)

func (s *Server) threadAPIRoutes(r routes) {
	repo := r.api.under("/repos/:owner/:repo")
	repo.POST("/issues", s.apiOpen(model.Issue))
	repo.GET("/issues/:n", s.apiGetThread(model.Issue))
	repo.PATCH("/issues/:n", s.apiEdit(model.Issue))
	repo.POST("/issues/:n/comments", s.apiComment)
	repo.POST("/issues/:n/assignees", apiAssignees(http.StatusCreated, s.hub.Assign))
	repo.DELETE("/issues/:n/assignees", apiAssignees(http.StatusOK, s.hub.Unassign))

	repo.POST("/pulls", s.apiOpen(model.Pull))
	repo.GET("/pulls/:n", s.apiGetThread(model.Pull))
	repo.PATCH("/pulls/:n", s.apiEdit(model.Pull))
	repo.PUT("/pulls/:n/merge", s.apiMerge)
	repo.POST("/pulls/:n/requested_reviewers", apiReviewers(http.StatusCreated, s.hub.RequestReview))
	repo.DELETE("/pulls/:n/requested_reviewers", apiReviewers(http.StatusOK, s.hub.WithdrawRequest))
	repo.POST("/pulls/:n/reviews", s.apiReview)

	repo.POST("/releases", s.apiCreateRelease)
	repo.PATCH("/releases/:id", s.apiEditRelease)
	repo.POST("/statuses/:sha", s.apiSetStatus)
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

func (s *Server) apiGetThread(kind model.ThreadKind) handler {
	return func(r *request) error {
		return r.answerThread(http.StatusOK)(s.hub.Thread(r.ctx, r.user(), r.threadRef(kind)))
	}
}

func (s *Server) apiOpen(kind model.ThreadKind) handler {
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
		return r.answerThread(http.StatusCreated)(s.hub.OpenThread(r.ctx, r.actor, r.slug(), local.NewThread(in)))
	}
}

func (s *Server) apiEdit(kind model.ThreadKind) handler {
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
		return r.answerThread(http.StatusOK)(s.hub.EditThread(r.ctx, r.actor, r.threadRef(kind), local.ThreadEdit(in)))
	}
}

func (s *Server) apiMerge(r *request) error {
	if err := r.decode(&struct{}{}); err != nil {
		return err
	}
	return r.answerThread(http.StatusOK)(s.hub.MergePull(r.ctx, r.actor, r.threadRef(model.Pull)))
}

type threadAction[In any] func(context.Context, model.Actor, access.ThreadRef, In) (model.Thread, error)

func apiAssignees(status int, action threadAction[[]string]) handler {
	return func(r *request) error {
		var in struct {
			Assignees []string `json:"assignees"`
		}
		if err := r.decode(&in); err != nil {
			return err
		}
		return r.answerThread(status)(action(r.ctx, r.actor, r.threadRef(model.Issue), in.Assignees))
	}
}

func apiReviewers(status int, action threadAction[local.Reviewers]) handler {
	return func(r *request) error {
		var in struct {
			Logins []string `json:"reviewers"`
			Teams  []string `json:"team_reviewers"`
		}
		if err := r.decode(&in); err != nil {
			return err
		}
		return r.answerThread(status)(action(r.ctx, r.actor, r.threadRef(model.Pull), local.Reviewers(in)))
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

func (s *Server) apiComment(r *request) error {
	var in struct {
		Body string `json:"body"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.answerNote(s.hub.Comment(r.ctx, r.actor, r.threadRef(model.Issue), in.Body))
}

func (s *Server) apiReview(r *request) error {
	var in struct {
		Event string `json:"event"`
		Body  string `json:"body"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.answerNote(s.hub.Review(r.ctx, r.actor, r.threadRef(model.Pull), in.Event, in.Body))
}

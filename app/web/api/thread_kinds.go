package api

import (
	"net/http"

	"belfry/app/hub/local"
	"belfry/app/model"
)

// kindRoutes serve the threads that are neither issues, pull requests nor releases.
func (h threadHandlers) kindRoutes(r routes) {
	repo := r.callers.Under("/repos/:owner/:repo")
	repo.POST("/discussions", h.openDiscussion)
	repo.GET("/discussions/:n", h.getThread(model.Discussion))
	repo.PATCH("/discussions/:n", h.editDiscussion)
	repo.POST("/discussions/:n/comments", writeComment(func(r *request, body string) (local.Note, error) {
		return h.local.Comment(r.Ctx, r.Actor, r.ThreadRef(model.Discussion), body)
	}))
	repo.POST("/commits/:sha/comments", writeComment(func(r *request, body string) (local.Note, error) {
		return h.local.CommentOnCommit(r.Ctx, r.Actor, r.Slug(), r.Param("sha"), body)
	}))
	repo.GET("/builds/:n", h.getThread(model.Build))

	repo.POST("/alerts", h.raiseAlert)
	repo.GET("/alerts/:n", h.getThread(model.Alert))
	repo.PATCH("/alerts/:n", changeState(model.Alert, h.local.SetAlertState))

	repo.POST("/deployments", h.requestDeployment)
	repo.GET("/deployments/:n", h.getThread(model.Deployment))
	repo.PATCH("/deployments/:n", changeState(model.Deployment, h.local.EndDeployment))
}

func (h threadHandlers) openDiscussion(r *request) error {
	var in struct {
		Title  string    `json:"title"`
		Body   string    `json:"body"`
		Labels *[]string `json:"labels"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	discussion := local.NewThread{Kind: model.Discussion, Title: in.Title, Body: in.Body, Facts: local.Facts{Labels: in.Labels}}
	return r.answerThread(http.StatusCreated)(h.local.OpenThread(r.Ctx, r.Actor, r.Slug(), discussion))
}

func (h threadHandlers) editDiscussion(r *request) error {
	var in struct {
		Title  *string   `json:"title"`
		Body   *string   `json:"body"`
		State  *string   `json:"state"`
		Labels *[]string `json:"labels"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	edit := local.ThreadEdit{Title: in.Title, Body: in.Body, State: in.State, Facts: local.Facts{Labels: in.Labels}}
	return r.answerThread(http.StatusOK)(h.local.EditThread(r.Ctx, r.Actor, r.ThreadRef(model.Discussion), edit))
}

func writeComment(write func(r *request, body string) (local.Note, error)) handler {
	return func(r *request) error {
		var in struct {
			Body string `json:"body"`
		}
		if err := r.decodeKnown(&in); err != nil {
			return err
		}
		return r.answerNote(write(r, in.Body))
	}
}

func (h threadHandlers) raiseAlert(r *request) error {
	var in struct {
		Title string `json:"title"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.answerThread(http.StatusCreated)(h.local.RaiseAlert(r.Ctx, r.Actor, r.Slug(), in.Title))
}

func (h threadHandlers) requestDeployment(r *request) error {
	var in struct {
		Environment string   `json:"environment"`
		Description string   `json:"description"`
		Logins      []string `json:"reviewers"`
		Teams       []string `json:"team_reviewers"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.answerThread(http.StatusCreated)(h.local.RequestDeployment(r.Ctx, r.Actor, r.Slug(), local.NewDeployment{
		Environment: in.Environment, Description: in.Description, Approvers: local.Reviewers{Logins: in.Logins, Teams: in.Teams},
	}))
}

func changeState(kind model.ThreadKind, action threadAction[string]) handler {
	return func(r *request) error {
		var in struct {
			State string `json:"state"`
		}
		if err := r.decodeKnown(&in); err != nil {
			return err
		}
		return r.answerThread(http.StatusOK)(action(r.Ctx, r.Actor, r.ThreadRef(kind), in.State))
	}
}

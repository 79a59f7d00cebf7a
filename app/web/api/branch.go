package api

import (
	"net/http"

	"belfry/app/hub/branch"
	"belfry/app/hub/local"
	"belfry/app/model"
)

// branchHandlers serve pushes, and what people do about a failing default branch.
type branchHandlers struct {
	local    *local.Local
	branches *branch.Branches
}

func (h branchHandlers) addRoutes(r routes) {
	repo := r.callers.Under("/repos/:owner/:repo")
	repo.PUT("/branches/:branch", h.push) // Echo lets the last parameter hold slashes.
	repo.PUT("/builds/:n/taker", h.take)
	repo.DELETE("/builds/:n/taker", withoutFields(func(r *request) error {
		return r.done(h.branches.ReleaseBranch(r.Ctx, r.User(), r.ThreadRef(model.Build)))
	}))
	repo.GET("/escalation", h.getEscalation)
	repo.PUT("/escalation", h.setEscalation)
	repo.DELETE("/escalation", withoutFields(func(r *request) error {
		return r.done(h.branches.RemoveEscalation(r.Ctx, r.User(), r.Slug()))
	}))
}

func (h branchHandlers) push(r *request) error {
	var in struct {
		SHA   string `json:"sha"`
		Title string `json:"title"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.done(h.local.PushBranch(r.Ctx, r.Actor, r.Slug(), local.Push{Branch: r.Param("branch"), SHA: in.SHA, Title: in.Title}))
}

func (h branchHandlers) take(r *request) error {
	var in struct {
		From string `json:"from"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.done(h.branches.TakeBranch(r.Ctx, r.User(), r.ThreadRef(model.Build), in.From))
}

type escalationJSON struct {
	Team  *string `json:"team"`
	After *string `json:"after"`
}

func (r *request) answerEscalation(escalation model.Escalation, err error) error {
	if err != nil {
		return err
	}
	var out escalationJSON
	if escalation.Team.ID != 0 {
		out = escalationJSON{&escalation.Team.Name, new(escalation.After.String())}
	}
	return r.JSON(http.StatusOK, out)
}

func (h branchHandlers) getEscalation(r *request) error {
	escalation, _, err := h.branches.Escalation(r.Ctx, r.User(), r.Slug())
	return r.answerEscalation(escalation, err)
}

func (h branchHandlers) setEscalation(r *request) error {
	var in struct {
		Team  string `json:"team"`
		After string `json:"after"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.answerEscalation(h.branches.SetEscalation(r.Ctx, r.User(), r.Slug(), in.Team, in.After))
}

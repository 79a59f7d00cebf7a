package api

import (
	"net/http"

	"belfry/app/hub/inbox"
	"belfry/app/hub/notify"
	"belfry/app/model"
)

// ruleHandlers serve the caller's rules, and the preview of one.
type ruleHandlers struct {
	notifier *notify.Notifier
	inboxes  *inbox.Inboxes
}

func (h ruleHandlers) addRoutes(r routes) {
	group := r.callers.Under("/user/rules")
	group.GET("", h.listRules)
	group.GET("/preview", h.previewRule)
	group.POST("", h.createRule)
	group.PATCH("/:id", h.editRule)
	group.DELETE("/:id", withoutFields(func(r *request) error {
		return r.done(h.notifier.DeleteRule(r.Ctx, r.User(), model.RuleID(r.ID("id"))))
	}))
}

type ruleJSON struct {
	ID              model.RuleID     `json:"id"`
	Filter          string           `json:"filter"`
	Action          model.RuleAction `json:"action"`
	IsEvenAddressed bool             `json:"even_addressed"`
	Position        int64            `json:"position"`
}

func ruleOf(rule model.Rule) ruleJSON {
	return ruleJSON{rule.ID, rule.Filter, rule.Action, rule.IsEvenAddressed, rule.Position}
}

type ruleInputJSON struct {
	Filter          *string `json:"filter"`
	Action          *string `json:"action"`
	IsEvenAddressed *bool   `json:"even_addressed"`
	Position        *int64  `json:"position"`
}

func (h ruleHandlers) listRules(r *request) error {
	list, err := h.notifier.Rules(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(list, ruleOf))
}

func (h ruleHandlers) createRule(r *request) error {
	var in ruleInputJSON
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	rule, err := h.notifier.CreateRule(r.Ctx, r.User(), notify.RuleInput(in))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, ruleOf(rule))
}

func (h ruleHandlers) editRule(r *request) error {
	var in ruleInputJSON
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	rule, err := h.notifier.EditRule(r.Ctx, r.User(), model.RuleID(r.ID("id")), notify.RuleInput(in))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, ruleOf(rule))
}

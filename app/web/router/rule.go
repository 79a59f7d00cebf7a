package router

import (
	"net/url"
	"strconv"
	"strings"

	"belfry/app/hub/notify"
	"belfry/app/model"
)

// RuleInput reads a rule from a query or a form. An empty value is left out, except for the filter.
func RuleInput(values url.Values) (in notify.RuleInput, err error) {
	if values.Has("filter") {
		in.Filter = new(values.Get("filter"))
	}
	if action := strings.TrimSpace(values.Get("action")); action != "" {
		in.Action = &action
	}
	if text := strings.TrimSpace(values.Get("even_addressed")); text != "" {
		isEven, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			return in, model.Invalid("even_addressed", "must be true or false")
		}
		in.IsEvenAddressed = &isEven
	}
	if text := strings.TrimSpace(values.Get("position")); text != "" {
		position, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return in, model.Invalid("position", "must be a whole number")
		}
		in.Position = &position
	}
	return in, nil
}

// PreviewedRule reads ?rule_id=, which is zero for a new rule.
func (r *Request) PreviewedRule() (model.RuleID, error) {
	text := strings.TrimSpace(r.QueryParam("rule_id"))
	if text == "" {
		return 0, nil
	}
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id < 1 {
		return 0, model.Invalid("rule_id", "must be the id of one of your rules")
	}
	return model.RuleID(id), nil
}

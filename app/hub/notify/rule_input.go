package notify

import (
	"slices"
	"strings"

	"belfry/app/filter"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
)

// RuleInput is a rule as a person asked for it. What is nil stays as it is, and a new rule goes last.
type RuleInput struct {
	Filter          *string
	Action          *string
	IsEvenAddressed *bool
	Position        *int64
}

// Place checks the input, and makes from it the rule with the id, or a new one for the id 0.
// It gives that rule, and the person's other rules in order. The rule's position is its place among them.
func (in RuleInput) Place(list []model.Rule, id model.RuleID) (rule model.Rule, others []model.Rule, err error) {
	rule.Position, others = int64(len(list)+1), list
	if id != 0 {
		if rule, others, err = takeRule(list, id); err != nil {
			return rule, nil, err
		}
	}
	if in.Filter != nil {
		rule.Filter = filter.Clean(*in.Filter)
	}
	if err := checkRuleFilter(rule.Filter); err != nil {
		return rule, nil, err
	}
	action := string(rule.Action)
	if in.Action != nil {
		action = strings.TrimSpace(*in.Action)
	}
	if action == "" {
		return rule, nil, model.Invalid("action", "choose what the rule does")
	}
	if rule.Action, err = input.Choose("action", action, model.RuleActions...); err != nil {
		return rule, nil, err
	}
	if why := rules.WhyNeverFollows(filter.Of(rule.Filter)); why != "" && rule.Action == model.Follow {
		return rule, nil, model.Invalid("filter", "this follow rule could never match: %s", why)
	}
	if in.IsEvenAddressed != nil {
		rule.IsEvenAddressed = *in.IsEvenAddressed
	}
	rule.IsEvenAddressed = rule.IsEvenAddressed && rule.Action != model.Follow
	if in.Position != nil {
		rule.Position = min(*in.Position, int64(len(others)+1))
	}
	if rule.Position < 1 {
		return rule, nil, model.Invalid("position", "must be 1 or more")
	}
	return rule, others, nil
}

// checkRuleFilter refuses an empty filter too, which would match everything.
func checkRuleFilter(text string) error {
	terms, err := filter.Parse("filter", text)
	if err == nil && len(terms) == 0 {
		return model.Invalid("filter", "say what the rule is about, such as is:bot or path:billing/")
	}
	return err
}

func takeRule(list []model.Rule, id model.RuleID) (rule model.Rule, others []model.Rule, err error) {
	i := slices.IndexFunc(list, func(rule model.Rule) bool { return rule.ID == id })
	if i < 0 {
		return rule, nil, model.NotFound("rule")
	}
	return list[i], slices.Concat(list[:i], list[i+1:]), nil
}

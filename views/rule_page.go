package views

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
)

// RulesPath is the page of someone's rules.
const RulesPath = "/settings/rules"

// RuleURL leads to a rule in the list.
func RuleURL(id model.RuleID) string { return RulesPath + "#" + ruleAnchor(id) }

func ruleAnchor(id model.RuleID) string { return "rule-" + id.String() }

func rulePath(id model.RuleID) string { return RulesPath + "/" + id.String() }

// NewRuleURL leads to the form for a new rule, filled in.
func NewRuleURL(values url.Values) string { return withQuery(RulesPath, values) + "#rule-form" }

func ruleFromThreadURL(id model.ThreadID) string {
	return NewRuleURL(url.Values{"thread": {id.String()}})
}

// RulesPage is someone's rules with the form for a new one, or the form of one of them.
type RulesPage struct {
	Rules  []model.Rule
	Edited model.Rule // has no id for a new rule
	Typed  url.Values // what the form holds
	Err    error      // why it was refused
	Source model.RuleTerms
	RulePreviewPart
}

func (p RulesPage) formPath() string {
	if p.Edited.ID == 0 {
		return RulesPath
	}
	return rulePath(p.Edited.ID)
}

func (p RulesPage) hasTerm(term string) bool {
	return strings.Contains(" "+p.Typed.Get("filter")+" ", " "+term+" ")
}

// placeOptions starts with the choice that moves nothing, so that a form which was opened earlier undoes no move.
func (p RulesPage) placeOptions() []Option {
	options, before := []Option{{"", "Last"}}, int64(0)
	if p.Edited.ID != 0 {
		options[0].Label = "Where it is"
	}
	for _, rule := range p.Rules {
		if rule.ID != p.Edited.ID {
			before++
			options = append(options, Option{strconv.FormatInt(before, 10), "Above " + rules.Shorten(rule.Filter, 50)})
		}
	}
	if p.Edited.ID != 0 && before > 0 {
		options = append(options, Option{strconv.Itoa(model.MaxRules), "Last"})
	}
	return options
}

// ruleWords words an action. The sentence of a rule has its filter between before and after.
type ruleWords struct {
	icon, label, hint string
	before, after     string
	wouldHave         string // follows a number of notifications
}

var wordsOfAction = map[model.RuleAction]ruleWords{
	model.Follow: {
		"eye", "Follow", "You are notified as if you watched it, in any repository that you may read.",
		"Follow", "", "",
	},
	model.SendAtOnce: {
		"paper-airplane", "Send at once", "Mail, push and chat do not wait for a digest. Your hours still apply.",
		"Send", "at once", "would have been sent at once",
	},
	model.KeepInInbox: {
		"inbox", "Inbox only", "It lands in your inbox, with no mail, push or chat.",
		"Keep", "in the inbox, with no mail, push or chat", "would have come with no mail, push or chat",
	},
	model.SendToDone: {
		"check", "Straight to Done", "It skips your inbox, with no mail, push or chat.",
		"Put", "straight in Done", "would have gone straight to Done",
	},
}

func ruleEnding(rule model.Rule) string {
	switch after := wordsOfAction[rule.Action].after; {
	case rule.Action == model.Follow:
		return ""
	case rule.IsEvenAddressed:
		return after + ", even when it is addressed to me"
	case rule.Action == model.SendAtOnce:
		return after + "; what is addressed to me goes by my settings"
	default:
		return after + ", unless it is addressed to me"
	}
}

func ruleSentence(rule model.Rule) string {
	return strings.TrimSpace(wordsOfAction[rule.Action].before + " “" + rule.Filter + "” " + ruleEnding(rule))
}

// DeleteRuleQuestion names the rule, since another tab may have changed it.
func DeleteRuleQuestion(rule model.Rule, back string) Question {
	return Question{Title: "Delete this rule?", Effects: []string{ruleSentence(rule) + ".", "The threads in your inbox stay where they are."}, Yes: "Delete the rule", Back: back}
}

// RuleValues is a rule as its form holds it.
func RuleValues(rule model.Rule) url.Values {
	values := url.Values{"filter": {rule.Filter}, "action": {string(rule.Action)}}
	if rule.IsEvenAddressed {
		values.Set("even_addressed", "true")
	}
	return values
}

type usualRule struct {
	icon, title, hint string
	rule              model.Rule
}

// untakenUsualRules leaves out those that the person has. Any rule that follows a path stands for "Follow a folder".
func (p RulesPage) untakenUsualRules() []usualRule {
	return slices.DeleteFunc(slices.Clone(usualRules), func(usual usualRule) bool {
		return slices.ContainsFunc(p.Rules, func(rule model.Rule) bool {
			bothFollow := rule.Action == model.Follow && usual.rule.Action == model.Follow
			return rule.Filter == usual.rule.Filter || bothFollow && filter.Of(rule.Filter).Uses(filter.Path)
		})
	})
}

// Nearly all that one hears of a draft is addressed, such as a review request, so that rule must take those too.
var usualRules = []usualRule{
	{"dependabot", "Bots to Done", "What bots do skips your inbox, unless it is addressed to you.", model.Rule{Filter: "is:bot", Action: model.SendToDone}},
	{
		"git-pull-request-draft", "Drafts quiet", "No mail, push or chat about a draft, unless someone mentions you.",
		model.Rule{Filter: "is:draft -reason:mentioned,team_mention", Action: model.KeepInInbox, IsEvenAddressed: true},
	},
	{"eye", "Follow a folder", "Hear of pull requests that change it. Put your own in place of docs.", model.Rule{Filter: "path:docs/**", Action: model.Follow}},
}

// Past this many rules, the form below them is out of sight.
const rulesAboveForm = 5

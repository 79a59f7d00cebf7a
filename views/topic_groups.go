package views

import (
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
)

// topicGroup is some rows of a list of events, under a heading.
type topicGroup struct {
	heading string
	topics  []rules.Topic
}

// groupedEvents has the headings in order. An event that none of them lists goes under the last.
var groupedEvents = []struct {
	heading string
	kinds   []model.EventKind
}{
	{"Reviewing", []model.EventKind{model.ReviewRequested, model.PullReady, model.PullUpdated, model.ReviewSubmitted, model.ReviewDismissed}},
	{"Conversations", []model.EventKind{model.EventKind(rules.Mention), model.ThreadAssigned, model.CommentCreated, model.ThreadUpdated}},
	{"Checks and deployments", []model.EventKind{model.CheckFailed, model.PullDequeued, model.BranchFailed, model.BranchFixed, model.DeploymentRequested, model.AlertOpened}},
	{"Opened and closed", nil},
}

func groupTopics(topics []rules.Topic) (groups []topicGroup) {
	for _, listed := range groupedEvents {
		group, rest := topicGroup{heading: listed.heading}, []rules.Topic{}
		for _, topic := range topics {
			if listed.kinds == nil || slices.Contains(listed.kinds, model.EventKind(topic)) {
				group.topics = append(group.topics, topic)
			} else {
				rest = append(rest, topic)
			}
		}
		groups, topics = append(groups, group), rest
	}
	return groups
}

func webhookTopics() []rules.Topic {
	return model.Map(rules.WebhookEvents, func(rule rules.EventRule) rules.Topic { return rules.Topic(rule.Kind) })
}

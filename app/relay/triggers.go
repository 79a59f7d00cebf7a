package relay

import (
	"slices"

	"belfry/app/model"
)

// Needs is what a relay asks of the forge's own webhook.
type Needs struct {
	Named       model.Triggers // for the events that it names
	Others      model.Triggers // for what "*" stands for
	Unreachable []model.UnreachableEvent
}

// Needs works out what must be ticked on the forge for a relay to get its events.
func (f *Forge) Needs(events model.WebhookEvents, owner model.WebhookOwner) (needs Needs) {
	for _, name := range events {
		event, isKnown := f.Event(name)
		switch reason := event.unreachable(owner); {
		case name == model.AllEvents:
		case !isKnown:
			needs.Unreachable = append(needs.Unreachable, model.UnreachableEvent{Name: name, Reason: model.UnknownToForge})
		case reason != "":
			needs.Unreachable = append(needs.Unreachable, model.UnreachableEvent{Name: name, Reason: reason})
		default:
			needs.Named = needs.Named.With(f.triggers(event))
		}
	}
	for _, event := range f.Events {
		if events.Has(model.AllEvents) && !event.IsRestricted && event.unreachable(owner) == "" {
			needs.Others = append(needs.Others, f.triggers(event)...)
		}
	}
	needs.Others = needs.Others.With(nil).Without(needs.Named)
	return needs
}

// ToAdd is what to ask the forge for. Only GitHub has a wildcard, which brings its future events too.
func (f *Forge) ToAdd(needs Needs) model.Triggers {
	if f.Kind == model.GitHub && len(needs.Others) > 0 {
		return model.Triggers{model.AllEvents}
	}
	return needs.Named.With(needs.Others)
}

func (e EventType) unreachable(owner model.WebhookOwner) model.UnreachableReason {
	switch hasApp := owner.Connection.HasApp; {
	case e.Source == SpecialHook:
		return model.OnlyToOtherHook
	case e.Source == AppOnly && !hasApp:
		return model.OnlyToApps
	case e.Source == NoApp && hasApp:
		return model.NotToApps
	case e.Subject == OfForge && !owner.IsWholeConnection():
		return model.NamesNoOrg
	case e.Subject == OfOrg && firstSegment(owner.Slug()) != owner.Slug():
		return model.NamesNoRepo
	default:
		return ""
	}
}

// triggers are the checkboxes that bring an event, and the events that it stands for.
func (f *Forge) triggers(event EventType) model.Triggers {
	if event.IsUnasked {
		return nil
	}
	names := model.Triggers{event.Name}
	switch f.Kind {
	case model.Gitea:
		for member, group := range giteaGroups {
			if group == event.Name {
				names = append(names, member)
			}
		}
		if slices.ContainsFunc(names, func(name model.EventKind) bool { return giteaGroups[name] == "pull_request_review" }) {
			return model.Triggers{"pull_request_review"}
		}
	case model.GitLab:
		if event.Name == "work_item" {
			return model.Triggers{"issue"}
		}
	case model.GitHub:
	}
	return names
}

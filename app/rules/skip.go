package rules

import "belfry/app/model"

// whyNot is the first reason not to send a notification at all, as a clause. It has no cause if there is none.
func (to Target) whyNot(c Case) (model.Cause, string) {
	mute, muted := to.MuteOf(c.Event, to.Now)
	switch {
	case to.IsGone:
		return model.CauseGone, "the account is gone or suspended"
	case !c.CanRead:
		return model.CauseNoAccess, "you no longer have access to the thread"
	case c.Ruling.Action().IsQuiet() && !to.awaitsPaths(c):
		return model.CauseRule, NameOfRule(c.Ruling.Rule.Filter) + " says to send nothing"
	case c.IsUnfollowed:
		return model.CauseRule, NameOfRule(c.FollowedBy) + " followed this thread, but you have changed or deleted it since"
	case !to.HasAddress:
		return to.Channel.NoAddressCause, to.Channel.NoAddressReason
	case !to.IsConfigured:
		return model.CauseNotConfigured, to.Channel.Word + " is not configured on this Belfry"
	case c.IsUnsubscribed:
		return model.CauseUnsubscribed, "you unsubscribed from this thread"
	case muted:
		return model.CauseMuted, to.whyMuted(mute)
	case to.modeOf(c) == Off && !to.awaitsPaths(c) && (!c.IsReminder || !to.Channel.AlwaysReminds):
		return model.CauseOff, to.whyOff(TopicOf(c.Notification))
	case c.IsReminder && to.RemindAfter == 0:
		return model.CauseOff, "you turned reminders off"
	case c.IsRead && !c.IsReminder && !c.Event.IsRetracted:
		return model.CauseRead, "you had already read it"
	}
	switch clause := whyOutdated(c); {
	case clause == "":
		return "", ""
	case c.Event.Kind == model.ReviewRequested:
		return model.CauseRequestOver, clause
	default:
		return model.CauseOutdated, clause
	}
}

func (to Target) whyMuted(mute model.Mute) string {
	clause := "you muted "
	switch mute.Subject {
	case model.MuteThread:
		clause += "this thread"
	case model.MuteBots:
		clause += "all bots"
	case model.MuteActor:
		clause += mute.Name
	default:
		clause += "the " + string(mute.Subject) + " " + mute.Name
	}
	if mute.ExpiresAt != 0 {
		clause += " until " + to.when(mute.ExpiresAt)
	}
	return clause
}

func (to Target) whyOff(topic Topic) string {
	if to.Preferences.Choice(Cell{topic, to.Channel.Name}) == Default {
		return to.Channel.Word + " is off by default for " + topic.words() + " that are not addressed to you"
	}
	return "you turned " + to.Channel.Word + " off for " + topic.words()
}

package views

import (
	"strconv"

	"belfry/app/model"
)

// triageWords are an action's name on its button, and what it makes of a thread.
var triageWords = map[model.TriageAction]struct{ name, result string }{
	model.MarkRead:   {"Mark read", "marked read"},
	model.MarkUnread: {"Mark unread", "marked unread"},
	model.MarkDone:   {"Done", "marked done"},
	model.Restore:    {"Move to inbox", "moved to the inbox"},
	model.Snooze:     {"Snooze", "snoozed"},
	model.Save:       {"Save", "saved"},
	model.Unsave:     {"Unsave", "no longer saved"},
}

func triageResult(action model.TriageAction, lines int64) string {
	return Plural(lines, "thread") + " " + triageWords[action].result
}

// WithUndo lets the page's toast take back the latest action on this list. If that is the triage
// did, which has just led here, the toast also says what it did.
func (p InboxPage) WithUndo(c Chrome, did int64) Chrome {
	t := p.LatestTriage
	undo := Undo{Label: "Undo “" + triageWords[t.Action].name + "”", Action: p.action("undo",
		"id", strconv.FormatInt(t.ID, 10), "through", strconv.FormatInt(p.List.Through, 10), "list", formatInboxList(p.List), "at", p.At.String())}
	switch {
	case t.ID != 0 && t.ID == did && c.Flash == "":
		c.Flash, undo.Label = triageResult(t.Action, t.Lines), "Undo"
		if t.Action == model.Snooze {
			c.Flash += " until " + c.Clock(t.WakesAt)
		}
		c.Undo = undo
	case t.ID > p.List.AfterTriage:
		c.Undo = undo
	}
	return c
}

// TriageShortfall says why an action changed nothing, or less than was picked.
func TriageShortfall(t model.Triage) string {
	switch {
	case t.Spared == 0:
		return "Nothing changed. The threads were already " + triageWords[t.Action].result + ", or have had news since."
	case t.Lines == 0:
		return "Nothing was " + triageWords[t.Action].result + ", because there is news that you have not seen."
	default:
		return triageResult(t.Action, t.Lines) + ". Left alone: " + Plural(t.Spared, "thread") + " with news that you have not seen."
	}
}

// UndoSentence says how much of a triage an undo took back.
func UndoSentence(t model.Triage, restored int64) string {
	switch restored {
	case 0:
		return "Nothing was undone. “" + triageWords[t.Action].name + "” was for " + Plural(t.Lines, "thread") + " that changed since."
	case t.Lines:
		return "Undone: " + triageResult(t.Action, restored) + "."
	default:
		return "Undone: " + triageResult(t.Action, restored) + ". Left alone: " + Plural(t.Lines-restored, "thread") + " that changed since."
	}
}

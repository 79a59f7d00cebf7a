package local

import (
	"belfry/app/input"
	"belfry/app/model"
)

// Seen is what the sender of a change was shown, so that the change acts only on
// that. A caller that leaves it empty acts on the thread as it is.
type Seen struct {
	HeadSHA *string
	Texts   map[string]model.Digest // by field
}

// checkHead refuses an action on a pull request whose head has moved. The outcome says what was not done.
func (s Seen) checkHead(pull model.Thread, outcome string) error {
	if s.HeadSHA == nil {
		return nil
	}
	return input.CheckHead(*s.HeadSHA, pull.HeadSHA,
		model.Refuse(model.KindInvalid, "new commits were pushed since you last looked, so %s; look at them, then try again", outcome))
}

// change is the text to save in a field, or nil if the person left it as it was. It refuses to
// replace a text that they have not seen.
func (s Seen) change(field, noun string, typed *string, stored string) (change *string, err error) {
	if typed == nil {
		return change, nil
	}
	text := model.EditedText{Typed: *typed, Seen: s.Texts[field]}
	if text.Overwrites(stored) {
		return nil, model.Invalid(field, "someone changed the %s while you were editing, so nothing was saved", noun)
	}
	if text.IsChanged() {
		change = typed
	}
	return change, nil
}

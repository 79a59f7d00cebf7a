package conversation

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// write is one request that posts something: a comment or, with a verdict, a review.
type write struct {
	verdict model.Verdict
	body    string
	// hasSequel is set on a verdict whose text follows as a comment.
	hasSequel bool
}

// nextWrite is what is left to post of a reply. Where the verdict goes apart it goes first: it is the
// one that forges refuse, and "Looks good" must not be posted for an approval that was not given.
func nextWrite(reply model.Reply, takesText, hasVerdict bool) write {
	switch {
	case takesText:
		return write{verdict: reply.Verdict, body: reply.Body}
	case reply.Verdict == "", reply.Verdict == model.Commented, hasVerdict:
		return write{body: reply.Body}
	default:
		return write{verdict: reply.Verdict, hasSequel: reply.Body != ""}
	}
}

// post takes the head that the writer was shown, if that is known. A comment needs it too, since on GitLab it can say "/merge".
func (w write) post(ctx context.Context, to forge.Correspondent, h history, head string) (change forge.Change, err error) {
	shown := h.thread
	if shown.Kind == model.Pull {
		shown.HeadSHA = cmp.Or(head, shown.HeadSHA)
	}
	if w.verdict == "" {
		change, err = to.Comment(ctx, h.repo, shown, w.body)
	} else {
		change, err = to.Review(ctx, h.repo, shown, w.verdict, w.body)
	}
	change.Thread = h.thread
	return change, err
}

// matchesIn lists someone's notes that say what the write does, oldest first.
func (w write) matchesIn(h history, me forge.Person, kind model.ForgeKind) []forge.Change {
	action, words := forge.Commented, wordsOf(w.body, kind)
	if w.verdict != "" {
		action = forge.Reviewed
	}
	return slices.DeleteFunc(slices.Clone(h.changes), func(c forge.Change) bool {
		return c.Action != action || c.Actor.ID != me.ID || c.Verdict != w.verdict || wordsOf(c.Note.Body, kind) != words
	})
}

// quickAction is a line such as "/close", which GitLab carries out and leaves out of the comment.
var quickAction = regexp.MustCompile(`(?m)^/\w.*$`)

// wordsOf is a text without what a forge may change as it stores it.
func wordsOf(text string, kind model.ForgeKind) string {
	if text = strings.TrimSpace(text); kind == model.GitLab {
		text = quickAction.ReplaceAllString(text, "")
	}
	return strings.Join(strings.Fields(strings.NewReplacer("\x00", "", "\r", "").Replace(strings.ToValidUTF8(text, "\uFFFD"))), " ")
}

package web

import (
	"maps"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/hub/local"
	"belfry/app/model"
	"belfry/views"
)

// threadForm is what one form of a thread's page does.
type threadForm func(*request, access.ThreadRef) (model.Thread, error)

// threadForms are the forms of a kind of thread, keyed by their path under the thread's.
func (p threadPages) threadForms(kind model.ThreadKind) map[string]threadForm {
	actions := map[string]threadForm{}
	if views.KindsWithComments.Has(kind) {
		actions["comments"], actions["comments/delete"] = p.comment, p.deleteComment
	}
	if !views.KindsWithForms.Has(kind) {
		return actions
	}
	if kind == model.Release {
		return map[string]threadForm{"edit": p.editRelease}
	}
	maps.Copy(actions, map[string]threadForm{
		"edit": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			// The form's head field starts empty, and empty means no change. If it held the current head,
			// saving a title would undo a push made after the page was loaded.
			var head *string
			if typed := strings.TrimSpace(r.FormValue("head_sha")); typed != "" {
				head = &typed
			}
			return p.local.EditThread(r.Ctx, r.Actor, ref, local.ThreadEdit{
				Title: r.sentField("title"), Body: r.sentField("body"), HeadSHA: head, IsDraft: r.sentFlag("draft"), Seen: r.seen(),
			})
		},
		"assignees": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			return p.local.Assign(r.Ctx, r.Actor, ref, r.typedNames("assignees"))
		},
		"assignees/delete": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			return p.local.Unassign(r.Ctx, r.Actor, ref, r.typedNames("assignees"))
		},
	})
	if kind == model.Pull {
		maps.Copy(actions, map[string]threadForm{
			"reviews/dismiss": p.dismissReview,
			"merge": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return p.changeState(r, ref, func() (model.Thread, error) { return p.local.MergePull(r.Ctx, r.Actor, ref, r.seen()) })
			},
			"reviewers": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return p.local.RequestReview(r.Ctx, r.Actor, ref, r.typedReviewers())
			},
			"reviewers/delete": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return p.local.WithdrawRequest(r.Ctx, r.Actor, ref, r.typedReviewers())
			},
		})
	}
	return actions
}

// comment serves the buttons under the comment box: comment, review, and
// close or reopen with whatever has been written.
func (p threadPages) comment(r *request, ref access.ThreadRef) (model.Thread, error) {
	body := r.FormValue("body")
	if event := r.FormValue("event"); event != "" && ref.Kind == model.Pull {
		note, err := p.local.Review(r.Ctx, r.Actor, ref, event, body, r.seen())
		return note.Thread, err
	}
	if state := r.sentField("state"); state != nil {
		return p.changeState(r, ref, func() (model.Thread, error) { return p.local.CloseOrReopen(r.Ctx, r.Actor, ref, *state, body) })
	}
	note, err := p.local.Comment(r.Ctx, r.Actor, ref, body)
	return note.Thread, err
}

// changeState closes, reopens or merges. If that had been done already, the next page says so,
// since it would otherwise look as if this person had done it.
func (p threadPages) changeState(r *request, ref access.ThreadRef, change func() (model.Thread, error)) (model.Thread, error) {
	before, err := p.access.Thread(r.Ctx, r.User(), ref)
	if err != nil {
		return before, err
	}
	after, err := change()
	if err == nil && after.State == before.State {
		r.flash(after.Ref + " was already " + string(after.State) + ".")
	}
	return after, err
}

func (p threadPages) editRelease(r *request, ref access.ThreadRef) (model.Thread, error) {
	release, err := p.access.Thread(r.Ctx, r.User(), ref)
	if err != nil {
		return release, err
	}
	return p.local.EditRelease(r.Ctx, r.Actor, ref.Repo, release.ID, local.ReleaseEdit{
		Tag: r.sentField("tag_name"), Name: r.sentField("name"), IsDraft: r.sentFlag("draft"), Seen: r.seen(),
	})
}

// typedReviewers tells teams from people by the slash in acme/api.
func (r *request) typedReviewers() (from local.Reviewers) {
	for _, name := range r.typedNames("reviewers") {
		if strings.Contains(name, "/") {
			from.Teams = append(from.Teams, name)
		} else {
			from.Logins = append(from.Logins, name)
		}
	}
	return from
}

// seen reads what a form says its page showed.
func (r *request) seen() local.Seen {
	seen := local.Seen{HeadSHA: r.sentField(views.SeenHead), Texts: map[string]model.Digest{}}
	for _, field := range []string{"title", "body", "tag_name", "name"} {
		seen.Texts[field] = model.Digest(r.FormValue(views.SeenField(field)))
	}
	return seen
}

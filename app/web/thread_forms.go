package web

import (
	"maps"
	"strings"
	"unicode"

	"belfry/app/hub/access"
	"belfry/app/hub/local"
	"belfry/app/model"
)

// threadForm is what one form of a thread's page does.
type threadForm func(*request, access.ThreadRef) (model.Thread, error)

// threadForms are the forms of a kind of thread, by the end of their address.
func (s threadPages) threadForms(kind model.ThreadKind) map[string]threadForm {
	if kind == model.Release {
		return map[string]threadForm{"edit": s.editReleaseByForm}
	}
	actions := map[string]threadForm{
		"comments": s.commentByForm,
		"edit": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			// The form leaves the head empty, or saving a title would undo a push made since it was drawn.
			var head *string
			if typed := strings.TrimSpace(r.FormValue("head_sha")); typed != "" {
				head = &typed
			}
			return s.local.EditThread(r.Ctx, r.Actor, ref, local.ThreadEdit{
				Title: r.sentField("title"), Body: r.sentField("body"), HeadSHA: head, IsDraft: r.sentFlag("draft"),
			})
		},
		"assignees": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			return s.local.Assign(r.Ctx, r.Actor, ref, r.typedNames("assignees"))
		},
		"assignees/delete": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			return s.local.Unassign(r.Ctx, r.Actor, ref, r.typedNames("assignees"))
		},
	}
	if kind == model.Pull {
		maps.Copy(actions, map[string]threadForm{
			"merge": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return s.local.MergePull(r.Ctx, r.Actor, ref)
			},
			"reviewers": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return s.local.RequestReview(r.Ctx, r.Actor, ref, r.typedReviewers())
			},
			"reviewers/delete": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return s.local.WithdrawRequest(r.Ctx, r.Actor, ref, r.typedReviewers())
			},
		})
	}
	return actions
}

// commentByForm serves the buttons under the comment box: comment, review, and
// close or reopen with whatever has been written.
func (s threadPages) commentByForm(r *request, ref access.ThreadRef) (model.Thread, error) {
	body, state := r.FormValue("body"), r.sentField("state")
	if event := r.FormValue("event"); event != "" && ref.Kind == model.Pull {
		note, err := s.local.Review(r.Ctx, r.Actor, ref, event, body)
		return note.Thread, err
	}
	if state == nil || strings.TrimSpace(body) != "" {
		if note, err := s.local.Comment(r.Ctx, r.Actor, ref, body); err != nil || state == nil {
			return note.Thread, err
		}
	}
	return s.local.EditThread(r.Ctx, r.Actor, ref, local.ThreadEdit{State: state})
}

func (s threadPages) editReleaseByForm(r *request, ref access.ThreadRef) (model.Thread, error) {
	release, err := s.access.Thread(r.Ctx, r.User(), ref)
	if err != nil {
		return release, err
	}
	return s.local.EditRelease(r.Ctx, r.Actor, ref.Repo, release.ID, local.ReleaseEdit{
		Tag: r.sentField("tag_name"), Name: r.sentField("name"), IsDraft: r.sentFlag("draft"),
	})
}

// sentField is a field of the form, or nil if the form has none of that name.
func (r *request) sentField(name string) *string {
	if !r.Request().PostForm.Has(name) {
		return nil
	}
	return new(r.FormValue(name))
}

func (r *request) sentFlag(name string) *bool {
	if r.sentField(name) == nil {
		return nil
	}
	return new(r.isTicked(name))
}

// typedNames reads names as people type them: "bob, @carol dave".
func (r *request) typedNames(field string) []string {
	return strings.FieldsFunc(r.FormValue(field), func(c rune) bool { return c == ',' || c == '@' || unicode.IsSpace(c) })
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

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
func (s *Server) threadForms(kind model.ThreadKind) map[string]threadForm {
	if kind == model.Release {
		return map[string]threadForm{"edit": s.editReleaseByForm}
	}
	actions := map[string]threadForm{
		"comments": s.commentByForm,
		"edit": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			// The form leaves the head empty, or saving a title would undo a push made since it was drawn.
			return s.hub.EditThread(r.ctx, r.actor, ref, local.ThreadEdit{
				Title: r.sentField("title"), Body: r.sentField("body"), HeadSHA: orNull(strings.TrimSpace(r.FormValue("head_sha"))), IsDraft: r.sentFlag("draft"),
			})
		},
		"assignees": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			return s.hub.Assign(r.ctx, r.actor, ref, r.typedNames("assignees"))
		},
		"assignees/delete": func(r *request, ref access.ThreadRef) (model.Thread, error) {
			return s.hub.Unassign(r.ctx, r.actor, ref, r.typedNames("assignees"))
		},
	}
	if kind == model.Pull {
		maps.Copy(actions, map[string]threadForm{
			"merge": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return s.hub.MergePull(r.ctx, r.actor, ref)
			},
			"reviewers": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return s.hub.RequestReview(r.ctx, r.actor, ref, r.typedReviewers())
			},
			"reviewers/delete": func(r *request, ref access.ThreadRef) (model.Thread, error) {
				return s.hub.WithdrawRequest(r.ctx, r.actor, ref, r.typedReviewers())
			},
		})
	}
	return actions
}

// commentByForm serves the buttons under the comment box: comment, review, and
// close or reopen with whatever has been written.
func (s *Server) commentByForm(r *request, ref access.ThreadRef) (model.Thread, error) {
	body, state := r.FormValue("body"), r.sentField("state")
	if event := r.FormValue("event"); event != "" && ref.Kind == model.Pull {
		note, err := s.hub.Review(r.ctx, r.actor, ref, event, body)
		return note.Thread, err
	}
	if state == nil || strings.TrimSpace(body) != "" {
		if note, err := s.hub.Comment(r.ctx, r.actor, ref, body); err != nil || state == nil {
			return note.Thread, err
		}
	}
	return s.hub.EditThread(r.ctx, r.actor, ref, local.ThreadEdit{State: state})
}

func (s *Server) editReleaseByForm(r *request, ref access.ThreadRef) (model.Thread, error) {
	release, err := s.hub.Thread(r.ctx, r.user(), ref)
	if err != nil {
		return release, err
	}
	return s.hub.EditRelease(r.ctx, r.actor, ref.Repo, release.ID, local.ReleaseEdit{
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

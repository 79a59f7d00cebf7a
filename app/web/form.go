package web

import (
	"net/http"
	"path"

	"belfry/app/model"
	"belfry/views"
)

// refusal describes the form that was just sent, if err refuses it, and gives the status of its page.
func (r *request) refusal(err error) (views.RefusedForm, int) {
	if err == nil {
		return views.RefusedForm{}, http.StatusOK
	}
	status, _ := explain(err)
	return views.RefusedForm{Refused: path.Base(r.Path()), Err: err, Typed: r.Request().PostForm}, status
}

// isRefusal tells whether err is something that the person can mend in the form, or wait out.
func isRefusal(err error) bool { return isInvalid(err) || model.KindOf(err) == model.KindTooMany }

// finishForm leads on to next with a message, or has redraw show why the form was refused.
func (r *request) finishForm(err error, redraw func(error) error, next, message string) error {
	switch {
	case isRefusal(err):
		return redraw(err)
	case err != nil:
		return err
	}
	r.flash(message)
	return r.redirect(next)
}

// isTicked reads a checkbox, or a hidden value like one.
func (r *request) isTicked(name string) bool { return r.FormValue(name) == "true" }

package web

import (
	"net/http"
	"path"

	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// refusal describes the form that was just sent, if err refuses it, and gives the status of its page.
func (r *request) refusal(err error) (views.RefusedForm, int) {
	if err == nil {
		return views.RefusedForm{}, http.StatusOK
	}
	return views.RefusedForm{Refused: path.Base(r.Path()), Err: err, Typed: r.Request().PostForm}, formStatus(err)
}

// formStatus is the status of a page that shows why a form was refused, if one was.
func formStatus(refusal error) int {
	if refusal == nil {
		return http.StatusOK
	}
	status, _ := router.Explain(refusal)
	return status
}

// isInvalid tells whether err belongs beside a form's field, on the form drawn again with 422.
func isInvalid(err error) bool { return model.KindOf(err) == model.KindInvalid }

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

package web

import (
	"net/http"
	"path"
	"strconv"
	"strings"
	"unicode"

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

// isInvalid tells whether err is about the input, so that the form is shown again with it and status 422.
func isInvalid(err error) bool { return model.KindOf(err) == model.KindInvalid }

// isRefusal tells whether the person can get past err by correcting the form or by waiting.
func isRefusal(err error) bool { return isInvalid(err) || model.KindOf(err) == model.KindTooMany }

// finishForm redirects to next with a flash message. If the form was refused, it calls redraw to show why.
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

// numberOrZero reads an id or a position that needs no refusal of its own, since 0 names nothing.
func numberOrZero(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// sentOrAsked is a field of the form or of the address, or nil if neither has it.
func (r *request) sentOrAsked(name string) *string {
	if r.QueryParams().Has(name) {
		return new(r.FormValue(name))
	}
	return r.sentField(name)
}

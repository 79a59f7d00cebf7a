package web

import (
	"net/http"
	"net/url"

	"belfry/views"
)

// unconfirmed ends a request with a question in place of its action.
type unconfirmed struct {
	question views.Question
	fields   url.Values
}

func (u *unconfirmed) Error() string { return "not confirmed: " + u.question.Title }

// confirm is nil once the person has agreed to this very question. Until then it is an error for
// the handler to return, which asks it. Word the question from what is stored now: if that changes
// before the answer comes, the person is asked again. Only the fields named are sent along with
// the answer, so that no secret of the form is written into a page.
func (r *request) confirm(question views.Question, fields ...string) error {
	if r.FormValue(views.ConfirmedField) == question.Digest() {
		return nil
	}
	asked := &unconfirmed{question: question, fields: url.Values{}}
	for _, name := range fields {
		asked.fields[name] = r.Request().PostForm[name]
	}
	return asked
}

// ask does not answer with a success, since nothing has been done yet.
func (r *request) ask(u *unconfirmed) error {
	return r.render(http.StatusConflict, views.Confirm(r.chrome(u.question.Title, views.NoSection), u.question, r.Request().URL.RequestURI(), u.fields))
}

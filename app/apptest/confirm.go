package apptest

import (
	"html"
	"net/http"
	"regexp"
)

var hiddenField = regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)"`)

// Agree presses the button of a page that asks whether to go ahead, and accepts any answer.
// The page must say each of the texts.
func (c Client) Agree(question Response, texts ...string) Response {
	c.App.T.Helper()
	form := question.Want(http.StatusConflict, texts...).Find(`(?s)id="question-form"(.*?)</form>`)
	var fields []string
	for _, field := range hiddenField.FindAllStringSubmatch(form, -1) {
		fields = append(fields, field[1], html.UnescapeString(field[2]))
	}
	return c.TryForm(Attribute(c.App.T, form, "action"), fields...)
}

// ConfirmForm is TryForm for a form that asks first, and agrees.
func (c Client) ConfirmForm(path string, fields ...string) Response {
	c.App.T.Helper()
	return c.Agree(c.TryForm(path, fields...))
}

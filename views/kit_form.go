package views

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"belfry/app/model"
)

// Field describes one labelled control of a form.
type Field struct {
	Name         string
	Label        string
	Value        string
	ID           string // the name, unless two forms on a page share it
	Type         string // of an Input; text unless given
	Hint         string
	Placeholder  string
	Autocomplete string
	List         string // the id of a datalist
	Required     bool
	Autofocus    bool
}

// Option is one choice of a Select.
type Option struct{ Value, Label string }

func (f Field) id() string { return cmp.Or(f.ID, f.Name) }

func (f Field) attributes(err error) templ.Attributes {
	attributes := templ.Attributes{"id": f.id(), "name": f.Name, "required": f.Required, "autofocus": f.Autofocus && err == nil}
	if f.Placeholder != "" {
		attributes["placeholder"] = f.Placeholder
	}
	if f.List != "" {
		attributes["list"] = f.List
	}
	if f.Autocomplete != "" {
		attributes["autocomplete"] = f.Autocomplete
	}
	if problemWith(err, f.Name) != "" {
		attributes["aria-invalid"], attributes["autofocus"] = "true", true
	}
	if f.Hint != "" || problemWith(err, f.Name) != "" {
		attributes["aria-describedby"] = f.id() + "-help"
	}
	return attributes
}

// problemWith is what err says of one field, if anything.
func problemWith(err error, field string) string {
	if refusal, ok := errors.AsType[*model.Error](err); ok && refusal.Field == field {
		return capitalized(refusal.Message)
	}
	return ""
}

// problemBeside is what err says, unless one of the fields shows it. An
// internal error's text is not for the reader.
func problemBeside(err error, fields []string) string {
	refusal, ok := errors.AsType[*model.Error](err)
	switch {
	case err == nil || ok && slices.Contains(fields, refusal.Field):
		return ""
	case ok:
		return capitalized(refusal.Message)
	default:
		return "Something went wrong on the server. Try again."
	}
}

func capitalized(text string) string {
	for _, first := range text {
		return strings.ToUpper(string(first)) + strings.TrimPrefix(text, string(first))
	}
	return ""
}

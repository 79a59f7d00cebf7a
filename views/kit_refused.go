package views

import (
	"net/url"
	"slices"
)

// RefusedForm is the form of a page that was just refused, with its error and what was typed.
type RefusedForm struct {
	Refused string // the end of the form's address
	Err     error
	Typed   url.Values
}

func (f RefusedForm) err(form string) error {
	if f.Refused == form {
		return f.Err
	}
	return nil
}

// value is what was typed in a refused form, or else what is stored.
func (f RefusedForm) value(form, name, stored string) string {
	if f.Refused == form && f.Typed.Has(name) {
		return f.Typed.Get(name)
	}
	return stored
}

func (f RefusedForm) ticked(form, name, value string, stored bool) bool {
	if f.Refused == form {
		return slices.Contains(f.Typed[name], value)
	}
	return stored
}

// errBeside is the error, unless it belongs to one of the forms named, which show their own.
func (f RefusedForm) errBeside(forms ...string) error {
	if slices.Contains(forms, f.Refused) {
		return nil
	}
	return f.Err
}

package web

import "belfry/app/model"

// removal handles a form that removes something. If that is gone already, as it can be in a
// tab that was opened earlier, the person is led to the page at back and not to a dead end.
func removal(back func(*request) string, remove handler) handler {
	return func(r *request) error {
		if err := remove(r); model.KindOf(err) != model.KindNotFound {
			return err
		}
		r.flash("That was already gone.")
		return r.redirect(back(r))
	}
}

// backTo is the back of a removal whose page is always the same.
func backTo[Path ~string](path Path) func(*request) string {
	return func(*request) string { return string(path) }
}

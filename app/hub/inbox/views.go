package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"belfry/app/filter"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// ViewInput is a new view, or a change to one. What is nil stays as it is.
type ViewInput struct {
	Name, Filter *string
}

// Views lists someone's saved views, oldest first.
func (s *Inboxes) Views(ctx context.Context, user model.User) ([]model.View, error) {
	return viewsOf(ctx, s.db.Queries, user)
}

func viewsOf(ctx context.Context, q *db.Queries, user model.User) ([]model.View, error) {
	rows, err := q.ViewsOfUser(ctx, user.ID)
	return model.Map(rows, func(row db.View) model.View { return model.View(row) }), model.Wrap(err, "list the views of user %d", user.ID)
}

// View reads one of someone's views.
func (s *Inboxes) View(ctx context.Context, user model.User, id model.ViewID) (model.View, error) {
	views, err := s.Views(ctx, user)
	if err != nil {
		return model.View{}, err
	}
	return viewIn(views, id)
}

func viewIn(views []model.View, id model.ViewID) (model.View, error) {
	if at := slices.IndexFunc(views, func(view model.View) bool { return view.ID == id }); at >= 0 {
		return views[at], nil
	}
	return model.View{}, model.NotFound("view")
}

// CreateView saves a search under a name.
func (s *Inboxes) CreateView(ctx context.Context, user model.User, in ViewInput) (model.View, error) {
	return s.saveView(ctx, user, func(tx *db.Tx, views []model.View) (view model.View, err error) {
		if len(views) >= model.MaxViews {
			return view, model.Refuse(model.KindInvalid, "you have %d views, which is the limit; delete one first", model.MaxViews)
		}
		if view, err = in.applyTo(model.View{UserID: user.ID}, views); err != nil {
			return view, err
		}
		view.ID, err = tx.InsertView(ctx, user.ID, view.Name, view.Filter)
		return view, model.Wrap(err, "store a view of user %d", user.ID)
	})
}

// EditView renames a view or changes its filter.
func (s *Inboxes) EditView(ctx context.Context, user model.User, id model.ViewID, in ViewInput) (model.View, error) {
	return s.saveView(ctx, user, func(tx *db.Tx, views []model.View) (view model.View, err error) {
		if view, err = viewIn(views, id); err != nil {
			return view, err
		}
		if view, err = in.applyTo(view, views); err != nil {
			return view, err
		}
		return view, model.Wrap(tx.UpdateView(ctx, view.Name, view.Filter, id), "change view %d", id)
	})
}

func (s *Inboxes) saveView(ctx context.Context, user model.User, save func(*db.Tx, []model.View) (model.View, error)) (model.View, error) {
	view, err := db.Writing(ctx, s.db, func(tx *db.Tx) (model.View, error) {
		views, err := viewsOf(ctx, tx.Queries, user)
		if err != nil {
			return model.View{}, err
		}
		return save(tx, views)
	})
	if err != nil {
		return view, err
	}
	_, err = s.AskForPaths(ctx, user, view.Search())
	return view, err
}

// applyTo refuses a second view with the same filter, since the inbox knows the open view by its filter.
func (in ViewInput) applyTo(view model.View, others []model.View) (_ model.View, err error) {
	if in.Name != nil {
		view.Name = *in.Name
	}
	if in.Filter != nil {
		view.Filter = filter.Clean(*in.Filter)
	}
	if view.Name = strings.Join(strings.Fields(input.OneLine(view.Name)), " "); view.Name == "" {
		return view, model.Invalid("name", "is required")
	}
	if n := utf8.RuneCountInString(view.Name); n > model.MaxViewName {
		return view, model.Invalid("name", "has %d characters; the limit is %d", n, model.MaxViewName)
	}
	terms, err := filter.Parse("filter", view.Filter)
	if err != nil {
		return view, err
	}
	if len(terms) == 0 {
		return view, model.Invalid("filter", "is required")
	}
	for _, other := range others {
		switch {
		case other.ID == view.ID:
		case strings.EqualFold(other.Name, view.Name):
			return view, model.Invalid("name", "you already have a view called %q", other.Name)
		case other.Filter == view.Filter:
			return view, model.Invalid("filter", "your view %q already has this filter", other.Name)
		}
	}
	return view, nil
}

// DeleteView deletes a view. The lines that it showed stay where they are.
func (s *Inboxes) DeleteView(ctx context.Context, user model.User, id model.ViewID) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		deleted, err := tx.DeleteOwnView(ctx, id, user.ID)
		if err != nil {
			return fmt.Errorf("delete view %d: %w", id, err)
		}
		if deleted == 0 {
			return model.NotFound("view")
		}
		return nil
	})
}

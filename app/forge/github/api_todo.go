package github

import (
	"context"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

var errNotRead = &rest.Error{Fault: rest.Inapplicable}

// OtherChanges implements forge.API.
func (*API) OtherChanges(context.Context, forge.Repo, model.Time) ([]forge.Change, error) {
	return nil, errNotRead
}

// OpenNumbers implements forge.API.
func (*API) OpenNumbers(context.Context, forge.Repo, model.ThreadKind) ([]int64, error) {
	return nil, errNotRead
}

// ThreadChanges implements forge.API.
func (*API) ThreadChanges(context.Context, forge.Repo, model.ThreadKind, int64, model.Time) ([]forge.Change, error) {
	return nil, errNotRead
}

// Head implements forge.API.
func (*API) Head(context.Context, forge.Repo, string) (forge.Change, error) {
	return forge.Change{}, errNotRead
}

// Checks implements forge.API.
func (*API) Checks(context.Context, forge.Repo, string, int64) ([]forge.Change, error) {
	return nil, errNotRead
}

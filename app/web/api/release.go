package api

import (
	"net/http"

	"belfry/app/hub/local"
	"belfry/app/model"
)

type releaseInput struct {
	Tag     *string    `json:"tag_name"`
	Name    *string    `json:"name"`
	IsDraft *bool      `json:"draft"`
	Seen    local.Seen `json:"-"`
}

type releaseJSON struct {
	ID      model.ThreadID `json:"id"`
	TagName string         `json:"tag_name"`
	Name    string         `json:"name"`
	Draft   bool           `json:"draft"`
	URL     string         `json:"url"`
}

func releaseOf(t model.Thread) releaseJSON {
	return releaseJSON{ID: t.ID, TagName: t.Ref, Name: t.Title, Draft: t.IsDraft, URL: t.Path()}
}

func (h threadHandlers) createRelease(r *request) error {
	var in releaseInput
	if err := r.decode(&in); err != nil {
		return err
	}
	release, err := h.local.CreateRelease(r.Ctx, r.Actor, r.Slug(), local.ReleaseEdit(in))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, releaseOf(release))
}

func (h threadHandlers) editRelease(r *request) error {
	var in releaseInput
	if err := r.decode(&in); err != nil {
		return err
	}
	release, err := h.local.EditRelease(r.Ctx, r.Actor, r.Slug(), model.ThreadID(r.ID("id")), local.ReleaseEdit(in))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, releaseOf(release))
}

package api

import (
	"net/http"

	"belfry/app/model"
)

type identityJSON struct {
	ForgeID      int64   `json:"id"`
	ForgeLogin   *string `json:"forge_login"`
	Login        *string `json:"login"`
	OpenRequests int64   `json:"open_requests"`
}

func (h connectionHandlers) listIdentities(r *request, c model.Connection) error {
	identities, err := h.forges.Identities(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(identities, func(i model.Identity) identityJSON {
		return identityJSON{i.ForgeID, orNull(i.ForgeLogin), orNull(i.Login), i.OpenRequests}
	}))
}

func (h connectionHandlers) linkIdentity(r *request, c model.Connection) error {
	var in struct {
		Login      string `json:"login"`
		ForgeLogin string `json:"forge_login"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if r.ID("id") <= 0 {
		return model.Invalid("id", "must be the account's numeric id on the forge")
	}
	return r.done(h.forges.TieIdentity(r.Ctx, c, r.ID("id"), in.ForgeLogin, in.Login))
}

package api

import (
	"net/http"

	"belfry/app/hub/personal"
	"belfry/app/model"
)

// forgeTokenHandlers serve the caller's own tokens for the connected forges.
type forgeTokenHandlers struct {
	tokens *personal.Tokens
}

func (h forgeTokenHandlers) addRoutes(r routes) {
	group := r.callers.Under("/user/forge-tokens")
	group.GET("", h.listForgeTokens)
	group.POST("", h.addForgeToken)
	group.PATCH("/:connection", h.editForgeToken)
	group.DELETE("/:connection", withoutFields(func(r *request) error {
		return r.done(h.tokens.RemoveOwnToken(r.Ctx, r.User(), r.Param("connection")))
	}))
}

type forgeTokenJSON struct {
	ID           model.ForgeTokenID `json:"id"`
	Connection   string             `json:"connection"`
	Kind         model.ForgeKind    `json:"kind"`
	URL          string             `json:"url"`
	ForgeLogin   string             `json:"forge_login"`
	WritesBack   bool               `json:"writes_back"`
	Limits       []string           `json:"limits"`
	CreatedAt    model.Time         `json:"created_at"`
	ExpiresAt    model.Time         `json:"expires_at"`
	PolledAt     model.Time         `json:"polled_at"`
	NextPollAt   model.Time         `json:"next_poll_at"`
	Error        *string            `json:"error"`
	IsRefused    bool               `json:"refused"`
	Import       *importJSON        `json:"import"`
	WaitingMarks int64              `json:"waiting_marks"`
}

type importJSON struct {
	IsListing bool  `json:"listing"`
	Found     int64 `json:"found"`
	Done      int64 `json:"done"`
}

func forgeTokenOf(t model.ForgeToken) forgeTokenJSON {
	out := forgeTokenJSON{
		ID: t.ID, Connection: t.Connection.Name, Kind: t.Connection.Kind, URL: t.Connection.URL, ForgeLogin: t.ForgeLogin,
		WritesBack: t.WritesBack, Limits: []string{}, CreatedAt: t.CreatedAt, ExpiresAt: t.ExpiresAt, PolledAt: t.PolledAt,
		NextPollAt: t.NextPollAt, Error: orNull(t.Error), IsRefused: t.IsRefused, WaitingMarks: t.WaitingMarks,
	}
	if t.Limits.Has(model.NoPrivateThreads) {
		out.Limits = append(out.Limits, "no_private_threads")
	}
	if t.Limits.Has(model.NoMarks) {
		out.Limits = append(out.Limits, "no_marks")
	}
	if t.Import.IsRunning {
		out.Import = &importJSON{IsListing: t.Import.IsListing, Found: t.Import.Found, Done: t.Import.Done}
	}
	return out
}

func (h forgeTokenHandlers) listForgeTokens(r *request) error {
	tokens, err := h.tokens.OwnTokens(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(tokens, forgeTokenOf))
}

func (h forgeTokenHandlers) addForgeToken(r *request) error {
	var in struct {
		Connection string `json:"connection"`
		Token      string `json:"token"`
		Kind       string `json:"kind"`
		URL        string `json:"url"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	token, err := h.tokens.AddOwnToken(r.Ctx, r.User(), personal.TokenInput(in))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, forgeTokenOf(token))
}

func (h forgeTokenHandlers) editForgeToken(r *request) error {
	var in struct {
		WritesBack *bool `json:"writes_back"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	if in.WritesBack == nil {
		return model.Invalid("writes_back", "is required")
	}
	token, err := h.tokens.SetWritesBack(r.Ctx, r.User(), r.Param("connection"), *in.WritesBack)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, forgeTokenOf(token))
}

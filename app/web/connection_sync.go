package web

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/app/web/router"
	"belfry/views"
)

func (p connectionPages) syncRoutes(r routes) {
	// form serves a form of the connection's page. What was typed is kept if it is refused.
	form := func(path, message string, act func(*request, model.Connection) error) {
		r.admin.POST("/connections/:name"+path, router.OnConnection(p.forges, func(r *request, c model.Connection) error {
			typed := views.ConnectionSetup{OrgsInput: r.FormValue("organizations"), ClientIDInput: r.FormValue("client_id")}
			return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, Setup: typed, Err: act(r, c)}, message)
		}))
	}
	form("/token", "Saved. The sync has started.", func(r *request, c model.Connection) error {
		return p.forges.SetForgeToken(r.Ctx, c, r.FormValue("token"))
	})
	form("/token/delete", "The token is removed.", p.removeToken)
	r.admin.POST("/connections/:name/sync", router.OnConnection(p.forges, p.syncNow))
	form("/organizations", "Saved.", p.admitOrgs)
	form("/organizations/:org/hook", "The webhook is created, with every event that Belfry uses.", func(r *request, c model.Connection) error {
		return p.forges.CreateForgeHook(r.Ctx, c, r.Param("org"))
	})
	form("/oauth", "Saved.", func(r *request, c model.Connection) error {
		return p.forges.SetOAuthApp(r.Ctx, c.ID, r.FormValue("client_id"), r.FormValue("client_secret"))
	})
	form("/oauth/delete", "Sign-in is off.", p.endSignIn)
}

// syncPatience is how long the page waits for a sync. A longer one goes on in the background.
const syncPatience = 20 * time.Second

func (p connectionPages) syncNow(r *request, c model.Connection) error {
	ctx, cancel := context.WithTimeout(r.Ctx, syncPatience)
	defer cancel()
	refusal := p.forges.SyncNow(ctx, c)
	state, err := p.forges.SyncState(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	message := "Synced."
	switch {
	case refusal != nil && ctx.Err() != nil:
		message, refusal = "The sync is running, and goes on if you leave this page.", nil
	case state.PausedUntil != 0:
		message = "The sync resumes when the forge's rate limit allows."
	}
	return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, Err: refusal}, message)
}

func (p connectionPages) removeToken(r *request, c model.Connection) error {
	if !c.HasToken {
		return nil
	}
	if !c.HasApp { // With an App there is nothing to ask, since the service refuses.
		if err := r.confirm(views.RemoveForgeTokenQuestion(c)); err != nil {
			return err
		}
	}
	return p.forges.RemoveForgeToken(r.Ctx, c)
}

func (p connectionPages) endSignIn(r *request, c model.Connection) error {
	setup, err := p.forges.ForgeSetup(r.Ctx, c.ID)
	if err != nil || setup.ClientID == "" {
		return err
	}
	if err := r.confirm(views.EndSignInQuestion(c, setup)); err != nil {
		return err
	}
	return p.forges.RemoveOAuthApp(r.Ctx, c.ID)
}

// admitOrgs refuses a list that was edited from an outdated one, and asks before it drops an organization.
func (p connectionPages) admitOrgs(r *request, c model.Connection) error {
	names, err := connection.ParseForgeOrgs(r.typedNames("organizations"))
	if err != nil {
		return err
	}
	setup, err := p.forges.ForgeSetup(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	stored := setup.Admitted()
	if r.sentField("shown") != nil && !slices.Equal(r.typedNames("shown"), stored) {
		return model.Invalid("organizations", "the list has changed since you opened this page, and now names %s. Save again to replace it with yours.", cmp.Or(rules.List(stored), "no organization"))
	}
	dropped := slices.DeleteFunc(stored, func(name string) bool {
		return slices.ContainsFunc(names, func(kept string) bool { return strings.EqualFold(kept, name) })
	})
	if len(dropped) > 0 {
		if err := r.confirm(views.DropOrgsQuestion(c, dropped, len(names) > 0), "organizations", "shown"); err != nil {
			return err
		}
	}
	return p.forges.AdmitOrgs(r.Ctx, c.ID, names)
}

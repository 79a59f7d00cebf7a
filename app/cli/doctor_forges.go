package cli

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"belfry/app/model"
)

func (d *doctor) checkForges(ctx context.Context) {
	if err := d.checkConnections(ctx); err != nil {
		d.fail("forges", "Run this again.", "The connections cannot be read: %v", err)
	}
}

// checkConnections prints its findings, and returns only errors in reading the database.
func (d *doctor) checkConnections(ctx context.Context) error {
	connections, err := d.belfry.Hub.Connections(ctx)
	if err != nil {
		return err
	}
	if len(connections) == 0 {
		d.warn("forges", "Connect one at "+d.cfg.BaseURL+"/admin, unless local repositories are all you need.", "None is connected.")
	}
	for _, summary := range connections {
		if !summary.HasApp {
			d.checkForgeToken(ctx, summary.Connection)
		}
		err = errors.Join(err, d.checkGitHubApp(ctx, summary.Connection), d.checkForgeReports(ctx, summary.Connection))
	}
	return err
}

func (d *doctor) checkForgeToken(ctx context.Context, c model.Connection) {
	page := d.cfg.BaseURL + c.Path()
	if !c.HasToken {
		d.warn(c.Name, "Add one at "+page+".", "There is no API token, so access is not synced and what Belfry misses is not caught up.")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	switch expiresAt, err := d.belfry.Hub.CheckForgeToken(ctx, c); {
	case err != nil:
		d.fail(c.Name, "Check the address and the token at "+page+".", "%s does not take the token: %v", c.URL, err)
	case expiresAt != 0 && expiresAt.Sub(d.belfry.Hub.Now()) < model.TokenWarning:
		d.warn(c.Name, "Put a new one in at "+page+".", "The token expires on %s.", expiresAt.UTC().Format(time.DateOnly))
	default:
		d.pass(c.Name, "%s takes the token.", c.URL)
	}
}

// checkForgeReports tells what the syncs and the webhooks so far have shown.
func (d *doctor) checkForgeReports(ctx context.Context, c model.Connection) error {
	page := d.cfg.BaseURL + c.Path()
	setup, err := d.belfry.Hub.ForgeSetup(ctx, c.ID)
	if err != nil {
		return err
	}
	if setup.Sync.Error != "" {
		d.fail(c.Name, "Mend that, then sync at "+page+".", "The last sync failed: %s", setup.Sync.Error)
	}
	if len(setup.Sync.Gaps) > 0 {
		remedy := "Give the token the scopes that docs/forges.md lists."
		if c.HasApp {
			remedy = "Give the App the permissions that docs/github-app.md lists, and install it for all repositories."
		}
		d.warn(c.Name, remedy, "The sync has gaps: %s", strings.Join(setup.Sync.Gaps, "; "))
	}
	for _, org := range setup.Orgs {
		if org.HookFault != "" {
			d.fail(c.Name, "Mend it on the forge, or create it again at "+page+".", "The webhook of %s %s.", org.Name, org.HookFault)
		}
	}
	log, err := d.belfry.Hub.InboundLog(ctx, c.ID, model.Paging{Before: math.MaxInt64, Limit: 1})
	if err != nil {
		return err
	}
	if len(log.Items) > 0 {
		d.pass(c.Name, "Its last webhook came %s.", humanize.Time(log.Items[0].ReceivedAt.UTC()))
	} else {
		d.warn(c.Name, "Set up the forge's webhook as "+page+" describes.", "No webhook has come from it.")
	}
	return nil
}

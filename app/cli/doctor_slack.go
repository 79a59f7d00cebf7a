package cli

import "context"

// checkSlackBot says nothing if there is no bot. People test their own destinations in their settings.
func (d *doctor) checkSlackBot(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	switch bot, err := d.belfry.Hub.CheckSlackBot(ctx); {
	case err != nil:
		d.fail("slack", "Check the token at "+d.cfg.BaseURL+"/admin/slack.", "The bot does not work: %v", err)
	case bot.IsSet():
		d.pass("slack", "The bot of %s works.", bot.Workspace)
	}
}

package cli

import (
	"context"
	"strings"

	"belfry/app/model"
)

// checkGitHubApp asks GitHub about an App that is in use, and tells what the last check of any App found.
func (d *doctor) checkGitHubApp(ctx context.Context, c model.Connection) error {
	app, err := d.belfry.Hub.GitHubApp(ctx, c.ID)
	if err != nil || app.ID == 0 {
		return err
	}
	settings := c.URL + app.SettingsPath()
	if !c.HasApp {
		d.warn(c.Name, "Install it at "+c.URL+app.InstallPath()+".", "The GitHub App %s is not in use, because it is not installed on %s.", app.Name, app.Org)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	if _, err := d.belfry.Hub.CheckForgeToken(ctx, c); err != nil {
		d.fail(c.Name, "Check the App’s installation and private key at "+settings+", and this server’s clock.", "The GitHub App %s does not work: %v", app.Name, err)
	} else {
		d.pass(c.Name, "The GitHub App %s is installed on %s.", app.Name, app.Org)
	}
	if len(app.Lacks) > 0 {
		d.warn(c.Name, "Add that at "+settings+", and accept it for "+app.Org+".", "The App lacks %s.", strings.Join(app.Lacks, ", "))
	}
	return nil
}

package views

import (
	"belfry/app/model"
	"belfry/app/rules"
)

// appOrg is what the field for an App's organization holds: what was typed, or the only one that the connection has.
func (p ConnectionPage) appOrg() string {
	if p.AppOrgInput == "" && len(p.Setup.Orgs) == 1 {
		return p.Setup.Orgs[0].Name
	}
	return p.AppOrgInput
}

// step numbers the title of a step, unless an App has done the steps.
func (p ConnectionPage) step(number, title string) string {
	if p.HasApp {
		return title
	}
	return number + ". " + title
}

func signsInThroughApp(setup model.ForgeSetup) bool {
	return setup.App.ID != 0 && setup.ClientID == setup.App.ClientID
}

// AppChecked says what GitHub has just answered about an App.
func AppChecked(app model.GitHubApp) string {
	return map[model.AppState]string{
		model.AppInstalled:    "The App is installed on " + app.Org + ".",
		model.AppSuspended:    "The App is suspended on " + app.Org + ".",
		model.AppNotInstalled: "The App is not installed on " + app.Org + ". An owner of " + app.Org + " has to install it, or approve your request.",
	}[app.State]
}

// appFaults lists what is wrong with an App. The fault of its webhook is listed with its organization.
func appFaults(c model.Connection, app model.GitHubApp) (faults []connectionFault) {
	const effect = " Nothing arrives, and who may read what stays as it was."
	switch {
	case app.ID == 0:
		return nil
	case !c.HasApp:
		faults = append(faults, connectionFault{Warn, "App not installed", "The GitHub App has still to be installed on " + app.Org + "."})
	case app.State == model.AppNotInstalled:
		faults = append(faults, connectionFault{Bad, "App uninstalled", "The GitHub App is no longer installed on " + app.Org + "." + effect})
	case app.State == model.AppSuspended:
		faults = append(faults, connectionFault{Bad, "App suspended", "The GitHub App is suspended on " + app.Org + "." + effect})
	}
	if len(app.Lacks) > 0 {
		faults = append(faults, connectionFault{Warn, "App incomplete", "The GitHub App lacks " + rules.List(app.Lacks) + ". Add that in its settings, and accept the change for " + app.Org + "."})
	}
	return faults
}

// AppForOneOrgQuestion is asked before a connection that has other organizations gets an App.
func AppForOneOrgQuestion(c model.Connection, org string, others []model.ForgeOrg) Question {
	names := rules.List(model.Map(others, func(other model.ForgeOrg) string { return other.Name }))
	return Question{
		Title: "Create an App for " + org + " only?",
		Effects: []string{
			"This connection also has " + names + ", and an App reads only the organization that owns it.",
			"Once the App is installed, Belfry can no longer read the private repositories of " + names + ". It closes them to everyone but administrators, and deletes them after 30 days.",
			"To keep them, cancel and give " + org + " a connection of its own.",
		},
		Yes: "Create the App", Back: c.Path(),
	}
}

// RemoveAppQuestion is asked before Belfry forgets a connection's App.
func RemoveAppQuestion(c model.Connection, setup model.ForgeSetup) Question {
	q := Question{
		Title:   "Remove the GitHub App " + setup.App.Name + "?",
		Effects: []string{"Belfry forgets the App’s key and secrets, and cannot use this App again. It stays on GitHub until you delete it there."},
		Yes:     "Remove the App", Back: c.Path(),
	}
	if !c.HasApp {
		return q
	}
	q.Effects = append(q.Effects, "Its webhooks are refused from then on, so the organization needs a webhook of its own. Repositories, threads and inboxes stay.")
	if signsInThroughApp(setup) {
		q.Effects = append(q.Effects, "Sign-in through GitHub is turned off. People who have no password and no other forge then need a password link.")
	}
	q.Effects = append(q.Effects, "Unless you give a token, Belfry can no longer ask GitHub who may read what. Everyone who ever took part in a private thread "+
		"can then read it here again, including people who were removed from its repository.")
	q.Secret = Field{Name: "token", Label: "API token to use instead (optional)", Type: "password", Autocomplete: "off", Hint: forgeGuides[model.GitHub].Token}
	return q
}

package github

import (
	"context"
	"net/http"
	"slices"

	"belfry/app/forge"
	"belfry/app/model"
)

// IsInstallationEvent tells whether a webhook says that an App's installation has changed.
func IsInstallationEvent(delivery forge.Delivery) bool {
	return delivery.Event == "installation" || delivery.Event == "installation_repositories"
}

// Installation is an App's installation on the organization that owns it.
type Installation struct {
	ID          int64 // zero if the App is not installed
	Org         string
	IsSuspended bool
	HasAllRepos bool
	// Lacks names the permissions and events that Belfry uses and the installation does not have.
	Lacks []string
	// Triggers are the events that the installation is sent.
	Triggers model.Triggers
	// Token is what forge.API says of the App's tokens. They are renewed, so it has no end.
	Token forge.Token

	granted permissionLevels
}

// Usable is nil if the installation can have tokens.
func (i Installation) Usable() error {
	switch {
	case i.ID == 0:
		return appRefusal("it is not installed on its organization")
	case i.IsSuspended:
		return appRefusal("it is suspended on " + i.Org)
	default:
		return nil
	}
}

type installation struct {
	ID          int64            `json:"id"`
	Account     user             `json:"account"`
	Selection   string           `json:"repository_selection"`
	Permissions permissionLevels `json:"permissions"`
	Events      []string         `json:"events"`
	SuspendedAt forge.Time       `json:"suspended_at"`
}

// Installation asks GitHub how the App is installed. A private App has at most one installation. If someone
// has made the App public, those of other accounts are ignored. A token that predates a change is dropped.
func (a *App) Installation(ctx context.Context) (Installation, error) {
	var all []installation
	header, err := a.client.Do(ctx, http.MethodGet, "/app/installations?per_page=100", nil, &all)
	if err == nil && header.Get("Link") != "" {
		all, err = listAll[installation](ctx, a.client, "/app/installations")
	}
	if err != nil {
		return Installation{}, asAppFault(err)
	}
	var found Installation
	if i := slices.IndexFunc(all, func(i installation) bool { return i.Account.ID == a.orgID }); i >= 0 {
		found = all[i].describe()
	}
	found.Token = forge.Token{Now: tokenOf(header).Now}
	a.tokens.dropUnlessFor(found)
	return found, nil
}

func (i installation) describe() Installation {
	found := Installation{ID: i.ID, Org: i.Account.Login, IsSuspended: i.SuspendedAt.Time != 0, HasAllRepos: i.Selection == "all", granted: permissionLevels{}}
	found.Triggers = model.TriggersOf(i.Events...)
	for _, name := range installationPermissions {
		if i.Permissions[name] == "" {
			found.Lacks = append(found.Lacks, "the permission "+name)
		} else {
			found.granted[name] = readOnly
		}
	}
	for _, event := range appEvents {
		if !slices.Contains(i.Events, event) {
			found.Lacks = append(found.Lacks, "the event "+event)
		}
	}
	return found
}

package model

import "path"

// AppState says how far a GitHub App is installed.
type AppState string

// The states of an App.
const (
	AppNotInstalled AppState = "not_installed"
	AppSuspended    AppState = "suspended"
	AppInstalled    AppState = "installed"
)

// GitHubApp is a connection's GitHub App, without its secrets. The zero value is none.
type GitHubApp struct {
	ID       int64 // GitHub's
	Name     string
	Org      string // which owns it, and is the only one that can install it
	PagePath string // of its page on GitHub
	ClientID string

	State       AppState
	HasAllRepos bool
	// Lacks names the permissions and events that Belfry uses and the installation does not have.
	Lacks     []string
	HookFault string // "is switched off"; empty if its webhook works
	Error     string // why the last check failed; empty if it did not

	Missed       int64 // webhooks that Belfry has still to ask for again
	Redeliveries int64 // those that it has asked for
}

// InstallPath is the page on GitHub that installs the App, or leads to its installation.
func (a GitHubApp) InstallPath() string { return a.PagePath + "/installations/new" }

// SettingsPath is the page on GitHub where the App is changed or deleted.
func (a GitHubApp) SettingsPath() string {
	return "/organizations/" + a.Org + "/settings/apps/" + path.Base(a.PagePath)
}

// AppPath is where a connection's forms for its GitHub App go.
func (c Connection) AppPath() string { return c.Path() + "/app" }

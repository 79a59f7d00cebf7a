package github

import (
	"cmp"
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
)

// alert has the fields of all three kinds of security alert. It must never get
// one for the secret, or for the comments and code in which a secret may be quoted.
type alert struct {
	Number  int64  `json:"number"`
	State   string `json:"state"`
	HTMLURL string `json:"html_url"`

	CreatedAt       forge.Time `json:"created_at"`
	UpdatedAt       forge.Time `json:"updated_at"`
	FixedAt         forge.Time `json:"fixed_at"`
	DismissedAt     forge.Time `json:"dismissed_at"`
	AutoDismissedAt forge.Time `json:"auto_dismissed_at"`
	ResolvedAt      forge.Time `json:"resolved_at"`

	Dependency struct {
		Package label `json:"package"`
	} `json:"dependency"`
	Advisory struct {
		Summary  string `json:"summary"`
		Severity string `json:"severity"`
	} `json:"security_advisory"`

	Rule struct {
		ID               string `json:"id"`
		Description      string `json:"description"`
		Severity         string `json:"severity"`
		SecuritySeverity string `json:"security_severity_level"`
	} `json:"rule"`

	SecretType     string `json:"secret_type"`
	SecretTypeName string `json:"secret_type_display_name"`
}

// scanner is one of the sources of alerts.
type scanner struct {
	// digit ends the numbers of its threads, since each scanner counts its alerts from 1. It is stored.
	digit int64
	name  string
	list  string // the path and query of its alerts, within a repository
	title func(alert) string
}

var (
	dependabot     = scanner{1, "Dependabot", "/dependabot/alerts?", alert.dependencyTitle}
	codeScanning   = scanner{2, "Code scanning", "/code-scanning/alerts?", alert.ruleTitle}
	secretScanning = scanner{3, "Secret scanning", "/secret-scanning/alerts?hide_secret=true&", alert.secretTitle}
)

func (a alert) dependencyTitle() string {
	title := cmp.Or(a.Advisory.Summary, "Vulnerability")
	if name := a.Dependency.Package.Name; name != "" {
		title = name + ": " + title
	}
	return withSeverity(title, a.Advisory.Severity)
}

func (a alert) ruleTitle() string {
	return withSeverity(cmp.Or(a.Rule.Description, a.Rule.ID, "Finding"), cmp.Or(a.Rule.SecuritySeverity, a.Rule.Severity))
}

// GitHub gives a secret no severity.
func (a alert) secretTitle() string {
	return "Exposed " + cmp.Or(a.SecretTypeName, a.SecretType, "secret")
}

func withSeverity(title, severity string) string {
	if severity == "" || severity == "none" {
		return title
	}
	return title + " (" + severity + ")"
}

func (a alert) changedAt() model.Time {
	return max(a.CreatedAt.Time, a.UpdatedAt.Time, a.FixedAt.Time, a.DismissedAt.Time, a.AutoDismissedAt.Time, a.ResolvedAt.Time)
}

func (s scanner) thread(a alert) forge.Thread {
	thread := forge.Thread{
		Kind: model.Alert, Ref: fmt.Sprintf("%s alert %d", s.name, a.Number), Title: s.title(a),
		State: model.Open, URL: a.HTMLURL, CreatedAt: a.CreatedAt.Time, UpdatedAt: a.changedAt(),
	}
	if a.Number > 0 {
		thread.Number = a.Number*10 + s.digit
	}
	// The webhooks of secret scanning may have no state.
	if cmp.Or(a.State, "open") != "open" || a.State == "" && a.ResolvedAt.Time != 0 {
		thread.State = model.Closed
	}
	return thread
}

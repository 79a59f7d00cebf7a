package input

import (
	"net/url"
	"regexp"
	"strings"

	"belfry/app/model"
)

var (
	forgeName = regexp.MustCompile(`^[\w.+-]+(/[\w.+-]+)*$`)
	// sshRemote matches git@host:acme/api.git.
	sshRemote = regexp.MustCompile(`^[\w.-]+@([\w.-]+):(.+)$`)
)

// ParseForgeName reads the full name of a repository or an organization within a connection or an organization:
// acme, acme/api or acme/tools/cli. It also takes Belfry's slug, the URL of any of its pages on the forge, or one to clone it from.
func ParseForgeName(field, text string, within model.WebhookOwner) (string, error) {
	text, connection := strings.TrimSpace(text), within.Connection
	if err := atMost(field, text, maxAddress); err != nil {
		return "", err
	}
	name, isURL, err := pathOnForge(field, text, connection)
	if err != nil {
		return "", err
	}
	if !isURL {
		name = strings.ReplaceAll(strings.Replace(text, "@"+connection.Name, "", 1), "~", "/")
	}
	name = strings.TrimSuffix(strings.Trim(name, "/"), ".git")
	if org := within.Name(); !within.IsWholeConnection() && !strings.EqualFold(name, org) {
		if !isURL && !strings.Contains(name, "/") {
			name = org + "/" + name
		}
		if first, _, _ := strings.Cut(name, "/"); !strings.EqualFold(first, org) {
			return "", model.Invalid(field, "must be a repository in %s, such as %s/api", org, org)
		}
	}
	if !forgeName.MatchString(name) || len(name) > 255 || strings.Contains("/"+name+"/", "./") || connection.Kind != model.GitLab && strings.Count(name, "/") > 1 {
		return "", model.Invalid(field, "must be a name such as acme/api, or its URL on %s", connection.Kind.Label())
	}
	return name, nil
}

// pathOnForge is the part of a URL that names a repository or an organization, if the text is a URL.
func pathOnForge(field, text string, connection model.Connection) (path string, isURL bool, err error) {
	base, err := url.Parse(connection.URL)
	if err != nil {
		return "", false, model.Invalid(field, "cannot be used here, since %s is not on a forge", connection.Name)
	}
	if m := sshRemote.FindStringSubmatch(text); m != nil {
		text = "ssh://" + m[1] + "/" + m[2]
	} else if first, _, _ := strings.Cut(text, "/"); HostOf(&url.URL{Host: first}) == HostOf(base) {
		text = "https://" + text
	}
	if !strings.Contains(text, "://") {
		return "", false, nil
	}
	u, err := url.Parse(text)
	// Its port for SSH is not that of its pages.
	if err != nil || HostOf(&url.URL{Host: u.Hostname()}) != HostOf(&url.URL{Host: base.Hostname()}) {
		return "", true, model.Invalid(field, "must be on %s", connection.URL)
	}
	path = strings.Trim(strings.TrimPrefix(u.Path, base.Path+"/"), "/")
	if connection.Kind == model.GitLab {
		path, _, _ = strings.Cut(strings.TrimPrefix(path, "groups/"), "/-/")
		return path, true, nil
	}
	segments := strings.Split(path, "/")
	if len(segments) > 1 && (segments[0] == "orgs" || segments[0] == "org") {
		return segments[1], true, nil
	}
	return strings.Join(segments[:min(len(segments), 2)], "/"), true, nil
}

package ingest

import (
	"net/url"
	"regexp"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
)

// CleanText is a forge's title or name on one line, cut to the limit for titles.
func CleanText(text string) string { return rules.Shorten(input.OneLine(text), model.MaxTitle) }

const maxForgeLink = 2048

// SafeLink is a link from a payload. It is empty unless the link is http or https and not too long.
func SafeLink(link string) string {
	u, err := url.Parse(strings.TrimSpace(link))
	if err != nil {
		return ""
	}
	if (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || len(link) > maxForgeLink {
		return ""
	}
	return u.String()
}

var unsafeInPath = regexp.MustCompile(`[^\w.+~-]`)

// pathSegment turns a forge's name into one segment of a slug. A project in a GitLab subgroup,
// such as tools/cli, becomes tools~cli.
func pathSegment(name string) string {
	return unsafeInPath.ReplaceAllString(strings.ReplaceAll(name, "/", "~"), "-")
}

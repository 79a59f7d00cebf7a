package ingest

import (
	"regexp"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
)

// CleanText is a forge's title or name on one line, cut to the limit for titles.
func CleanText(text string) string { return rules.Shorten(input.OneLine(text), model.MaxTitle) }

// CleanLabels is the first of a forge's labels, each as CleanText gives it.
func CleanLabels(names []string) model.Labels {
	return model.LabelsOf(model.Map(names[:min(len(names), model.MaxLabels)], CleanText))
}

var unsafeInPath = regexp.MustCompile(`[^\w.+~-]`)

// pathSegment turns a forge's name into one segment of a slug. A project in a GitLab subgroup,
// such as tools/cli, becomes tools~cli.
func pathSegment(name string) string {
	return unsafeInPath.ReplaceAllString(strings.ReplaceAll(name, "/", "~"), "-")
}

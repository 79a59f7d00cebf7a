package ingest

import (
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

package rules

import (
	"slices"
	"testing"

	"belfry/app/model"
)

func TestEveryEventHasARowAndCanBeFilteredFor(t *testing.T) {
	t.Parallel()
	rows := model.Map(Events, func(rule EventRule) model.EventKind { return rule.Kind })
	if slices.Sort(rows); !slices.Equal(rows, slices.Sorted(slices.Values(model.EventKinds))) {
		t.Errorf("the table has %v, and model.EventKinds %v", rows, model.EventKinds)
	}
}

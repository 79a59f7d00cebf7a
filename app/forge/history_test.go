package forge_test

import (
	"slices"
	"testing"

	"belfry/app/forge"
	"belfry/app/model"
)

func TestAHistoryLeavesOutWhatWasUndone(t *testing.T) {
	t.Parallel()
	bob, carol, api := []forge.Person{{Login: "bob"}}, []forge.Person{{Login: "carol"}}, []forge.Team{{ID: 1, Name: "api"}}
	history := forge.NewHistory(forge.Repo{}, forge.Thread{State: model.Open, Assignees: carol, CreatedAt: 1})
	for _, c := range []forge.Change{
		{At: 3, Action: forge.Reviewed, Actor: bob[0]},
		{At: 2, Action: forge.ReviewRequested, People: bob},
		{At: 4, Action: forge.ReviewRequested, People: bob},
		{At: 5, Action: forge.ReviewRequested, Teams: api},
		{At: 6, Action: forge.ReviewRequested, People: carol},
		{At: 7, Action: forge.ReviewWithdrawn, Teams: api},
		{At: 8, Action: forge.Assigned, People: bob},
		{At: 9, Action: forge.Assigned, People: carol},
		{At: 10, Action: forge.Closed},
	} {
		history.Add(c)
	}
	got := forge.Map(history.Since(2), func(c forge.Change) model.Time { return c.At })
	if want := []model.Time{3, 4, 6, 7, 9, 0}; !slices.Equal(got, want) {
		t.Errorf("the changes that stand are those at %d, want %d", got, want)
	}
}

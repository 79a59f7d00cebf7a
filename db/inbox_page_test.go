package db

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"belfry/app/model"
)

func TestPagesAreWholeWhenMostOfTheNewestPilesCannotBeRead(t *testing.T) {
	t.Parallel()
	const lines = 400
	d := filledInbox(t, fmt.Sprintf(fillInbox, lines)+`
UPDATE inbox_lines SET reasons = 1 + thread_id % 31;
DELETE FROM grants WHERE repo_id NOT IN (2, 3);`)
	var want, got []model.ThreadID
	for id := model.ThreadID(lines); id > 1; id-- {
		if repo := 1 + id%9; repo == 2 || repo == 3 {
			want = append(want, id)
		}
	}
	for paging := (model.Paging{Before: math.MaxInt64, Limit: 10}); paging.Before != 0; {
		page, err := d.InboxLines(t.Context(), InboxView{UserID: 1}, paging)
		if err != nil || page.Next != 0 && len(page.Items) != 10 {
			t.Fatalf("%d lines, %v", len(page.Items), err)
		}
		got = append(got, model.Map(page.Items, func(l model.InboxLine) model.ThreadID { return l.Event.Thread.ID })...)
		paging.Before = page.Next
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

package input_test

import (
	"strings"
	"testing"

	"belfry/app/input"
)

func TestBadScheduleNamesItsField(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ field, days, start, end, topic string }{
		{"days", "", "09:00", "18:00", "mention"},
		{"days", "mon funday", "09:00", "18:00", "mention"},
		{"starts_at", "mon", "25:00", "18:00", "mention"},
		{"starts_at", "mon", "24:00", "18:00", "mention"},
		{"ends_at", "mon", "09:00", "", "mention"},
		{"break_through", "mon", "09:00", "18:00", "fire"},
	} {
		_, err := input.ParseSchedule(strings.Fields(c.days), c.start, c.end, []string{c.topic})
		if err == nil || !strings.HasPrefix(err.Error(), c.field+": ") {
			t.Errorf("%v gave %v", c, err)
		}
	}
}

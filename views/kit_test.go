package views_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"belfry/app/model"
	"belfry/views"
)

func TestEveryIconThatIsNamedIsVendored(t *testing.T) {
	t.Parallel()
	named := regexp.MustCompile(`(?:Icon\(|ToneIcon\(\w+, |Icon: +|@Empty\(|@Menu\(|@IconMenu\(|@PostButton\([^\n]*?, "[^"]*", )"([a-z-]+)"`)
	sources, _ := filepath.Glob("*.*")
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range named.FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat("../static/icons/" + match[1] + ".svg"); err != nil {
				t.Errorf("%s: %v", source, err)
			}
		}
	}
}

func TestTimesAreInTheReadersZone(t *testing.T) {
	t.Parallel()
	reader := views.Chrome{
		User: model.User{Timezone: "Asia/Tokyo"},
		Now:  model.At(time.Date(2026, 1, 2, 14, 0, 0, 0, time.UTC)), // Friday 23:00 there
	}
	for _, c := range []struct {
		offset          time.Duration
		relative, clock string
	}{
		{-59 * time.Second, "just now", "22:59"},
		{-5 * time.Minute, "5m ago", "22:55"},
		{-30 * time.Hour, "1d ago", "1 Jan 17:00"},
		{-7 * 24 * time.Hour, "26 Dec 2025", "26 Dec 2025 23:00"},
		{15 * time.Second, "in 15s", "23:00"},
		{2 * time.Hour, "in 2h", "Sat 01:00"},
		{7 * 24 * time.Hour, "9 Jan", "9 Jan 23:00"},
	} {
		at := reader.Now.Add(c.offset)
		if relative, clock := reader.Relative(at), reader.Clock(at); relative != c.relative || clock != c.clock {
			t.Errorf("%v: %q and %q, want %q and %q", c.offset, relative, clock, c.relative, c.clock)
		}
	}
}

package personal_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
	"belfry/db"
)

func TestStoryLargeImportGoesInSlicesAndShowsItsProgress(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		const unread = 320
		w.Repo.OpenMany("alice", "bob", unread, time.Minute)
		bob := w.Person("bob")
		hanging, release := bob.Account.Hang(fmt.Sprint("/issues/", unread-50))
		defer release()
		bob.Paste()
		awaitHang(t, hanging)

		progress := bob.State().Import
		if lines := len(bob.Lines()); progress == nil || progress.Found != unread || progress.Done == 0 || progress.Done >= unread || lines != progress.Done {
			t.Fatalf("in the middle, the inbox has %d lines and the import is at %+v", lines, progress)
		}
		for _, page := range []string{"/notifications", model.ForgeTokensPath} {
			bob.Get(page).Want(http.StatusOK, fmt.Sprintf("%d of %d threads", progress.Done, unread))
		}

		// Belfry is stopped in the middle, and news comes before it is back.
		w.Stop()
		release()
		w.Forge.BeforeEach = func() { w.Jump(time.Second) }
		w.Mention("Meanwhile", "bob")
		w.Start()
		bob.AwaitImport()
		bob.Poll()

		bob.WantUnreadHere(bob.Account.Unread()...)
		imported := slices.DeleteFunc(bob.Lines(), func(l apptest.Line) bool { return strings.HasSuffix(l.Message, "Meanwhile") })
		for i, line := range imported {
			if line.Count != 1 || !strings.HasSuffix(line.Message, fmt.Sprint("Issue ", unread-i)) {
				t.Fatalf("want each thread told once and the newest first, but line %d is %+v", i, line)
			}
		}
		w.CloseBatches()
		w.WantMail("bob", 1, "alice mentioned you", "Meanwhile")
		bob.Get("/notifications").WantNot("Importing")
	})
}

// BenchmarkImport also reports the longest that another write had to wait, which is about the import's longest write.
// Its time includes the stand-in's, and its database does not wait for the disk.
func BenchmarkImport(b *testing.B) {
	for _, unread := range []int{5_000, 50_000} {
		for _, kind := range forgetest.Kinds {
			b.Run(fmt.Sprintf("%d/%s", unread, kind), func(b *testing.B) {
				var longest time.Duration
				var requests int
				for b.Loop() {
					b.StopTimer()
					w := personaltest.NewWorld(b, kind)
					w.Repo.OpenMany("alice", "bob", unread, time.Minute)
					bob := w.Person("bob")
					b.StartTimer()
					longest = max(longest, longestWrite(w, func() {
						bob.Paste()
						w.Must(w.Jobs.Settle(b.Context()))
						bob.AwaitImport()
					}))
					w.WantRows("inbox_lines WHERE is_unread", unread)
					requests = len(bob.Account.Requests())
				}
				b.ReportMetric(longest.Seconds()*1000, "ms/longest-write")
				b.ReportMetric(float64(requests), "requests")
			})
		}
	}
}

// longestWrite makes an empty write every millisecond while do runs, and gives the longest that one took.
func longestWrite(w world, do func()) (longest time.Duration) {
	ctx, cancel := context.WithCancel(w.T.Context())
	var probe sync.WaitGroup
	defer cancel()
	probe.Go(func() {
		for began := time.Now(); w.DB.Write(ctx, func(*db.Tx) error { return nil }) == nil; began = time.Now() {
			longest = max(longest, time.Since(began))
			time.Sleep(time.Millisecond)
		}
	})
	do()
	cancel()
	probe.Wait()
	return longest
}

// BenchmarkQuietMinute is one poll for each of a thousand people with a thread each. Its time includes the stand-in's.
func BenchmarkQuietMinute(b *testing.B) {
	const people, steps = 1_000, 60
	w := personaltest.NewWorld(b, model.GitHub)
	w.Repo.MakePublic()
	for i := range people {
		w.Repo.OpenMany("alice", fmt.Sprint("member", i), 1, time.Second)
	}
	crowd(w, people)
	minute := func() {
		for range steps {
			w.Advance(time.Minute / steps)
		}
	}
	for w.Rows("forge_tokens WHERE is_importing") > 0 {
		minute()
	}
	minute()
	w.WantRows("inbox_lines", people)
	before := w.Forge.Calls("")
	for b.Loop() {
		minute()
	}
	b.ReportMetric(float64(w.Forge.Calls("")-before)/float64(b.N), "requests/op")
}

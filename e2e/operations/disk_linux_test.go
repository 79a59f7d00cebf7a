//go:build e2e

package operations

import (
	"net/http"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"belfry/e2e/rig"
)

// limitFiles keeps Belfry from writing past an offset in any file, which takes no privileges.
func (s *site) limitFiles(size uint64) {
	s.t.Helper()
	rig.Must(s.t, unix.Prlimit(s.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
}

func TestFullDiskAcknowledgesNothingAndRecoversWithoutARestart(t *testing.T) {
	s := startSite(t)
	s.receiver.Answer(s.slow)
	s.mustPost(3)
	wal, err := os.Stat(s.Env["BELFRY_DB"] + "-wal")
	rig.Must(t, err)

	// The disk fills in the middle of the work, and then not even a small change fits.
	s.limitFiles(uint64(wal.Size()) + 300<<10)
	var refused []string
	for tries := 0; len(refused) < 20; tries++ {
		title, status := s.post()
		if status >= http.StatusInternalServerError {
			refused = append(refused, title)
			s.limitFiles(0)
		} else if status != http.StatusCreated || len(refused) > 0 || tries > 1000 {
			t.Fatalf("status %d after %d events, %d of them refused", status, tries, len(refused))
		}
	}
	if got, want := len(s.inbox()), len(s.acknowledgements()); got != want {
		t.Errorf("while the disk is full the inbox shows %d events, want %d", got, want)
	}

	s.limitFiles(unix.RLIM_INFINITY)
	s.mustPost(3)
	s.wantAllDelivered()
	s.API.Get("/healthz")
	s.Restart()
	inbox := s.inbox()
	for _, title := range refused {
		if inbox[title] != nil {
			t.Errorf("%s was refused, and is in the inbox", title)
		}
	}
	s.wantSoundDatabase()
}

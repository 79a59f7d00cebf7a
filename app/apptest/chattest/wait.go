package chattest

import (
	"testing"
	"time"
)

// Wait waits until the service has taken n messages, for a test in which other work hangs.
func (s *Server) Wait(t testing.TB, n int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); len(s.Messages()) < n; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the service has %d messages, want %d", len(s.Messages()), n)
		}
	}
}

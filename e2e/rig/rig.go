// Package rig is what the end-to-end tests and the benchmarks stand on: the programs that
// they need, child processes, free ports, waiting, and a JSON client.
package rig

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Patience bounds every wait. It is long because a busy machine must not fail a test.
const Patience = 90 * time.Second

// Root returns the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	return filepath.Dir(Output(t, exec.Command("go", "env", "GOMOD")))
}

// Output runs a command to its end and returns its standard output, trimmed.
func Output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Eventually asks until done says yes, and fails the test after Patience.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !Poll(done) {
		t.Fatalf("gave up after %s waiting for %s", Patience, what)
	}
}

// Poll asks until done says yes, and reports whether it did within Patience.
func Poll(done func() bool) bool {
	for end := time.Now().Add(Patience); time.Now().Before(end); time.Sleep(25 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

//go:build e2e

package operations

import (
	"strings"
	"testing"

	"belfry/app/apptest/loopback"
)

func TestASecondServerExitsAndTheFirstRestartsAfterAKill(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	start := s.deploy(fileReplica(t))
	s.ServeWith(s.Exec(start))
	s.addTeam()

	for _, program := range []string{s.Program, start} {
		port := loopback.Listen(t)
		second := s.Exec(program, "serve")
		second.Env = append(second.Env, "BELFRY_ADDR="+port.Addr().String())
		port.Close()
		output, _ := second.CombinedOutput() // the exit code tells
		said := strings.TrimSpace(string(output))
		// With one line of output, no second Litestream has started.
		if code := second.ProcessState.ExitCode(); code != 1 || !strings.Contains(said, "another Belfry server") || strings.Contains(said, "\n") {
			t.Fatalf("%s: exit code %d: %s", program, code, said)
		}
	}
	s.mustPost(10)
	s.awaitReplica(start)

	s.Kill()
	s.ServeWith(s.Exec(start))
	s.mustPost(10)
	s.wantAllDelivered()
}

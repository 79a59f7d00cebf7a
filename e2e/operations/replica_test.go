//go:build e2e

package operations

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/loopback"
	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// s3At names a bucket on a loopback address, and keeps the S3 client from looking anywhere else.
func s3At(endpoint string) binary.Env {
	return binary.Env{
		"LITESTREAM_REPLICA_URL": "s3://backups/belfry?endpoint=" + endpoint + "&region=us-east-1",
		"AWS_ACCESS_KEY_ID":      "sample", "AWS_SECRET_ACCESS_KEY": "sample", "AWS_EC2_METADATA_DISABLED": "true",
	}
}

func s3Replica(t *testing.T) binary.Env {
	store := s3mem.New()
	rig.Must(t, store.CreateBucket("backups"))
	server := httptest.NewServer(gofakes3.New(store).Server())
	t.Cleanup(server.Close)
	return s3At(server.URL)
}

func fileReplica(t *testing.T) binary.Env {
	return binary.Env{"LITESTREAM_REPLICA_URL": "file://" + filepath.Join(t.TempDir(), "replica")}
}

// deploy lays out the files as the Dockerfile does, and returns the path of the entry script.
func (s *site) deploy(env binary.Env) string {
	s.t.Helper()
	folder := s.t.TempDir()
	for _, name := range []string{"start.sh", "litestream.yml"} {
		rig.Copy(s.t, filepath.Join(rig.Root(s.t), name), filepath.Join(folder, name))
	}
	rig.Must(s.t, os.Symlink(s.Program, filepath.Join(folder, "belfry")))
	rig.Must(s.t, os.Symlink(rig.Litestream(s.t), filepath.Join(folder, "litestream")))
	s.Env["BELFRY_SECRET_KEY"], s.Env["BELFRY_DB"] = secretKey, filepath.Join(s.Dir, `the "belfry": data.db`)
	maps.Copy(s.Env, env)
	return filepath.Join(folder, "start.sh")
}

func (s *site) loseDisk() {
	rig.Must(s.t, os.RemoveAll(s.Dir))
	rig.Must(s.t, os.Mkdir(s.Dir, 0o700))
}

// awaitReplica relies on the doctor, which follows a change of its own into the replica.
func (s *site) awaitReplica(start string) {
	s.t.Helper()
	if report := rig.Output(s.t, s.Exec(start, "doctor")); !strings.Contains(report, "reached the replica") {
		s.t.Fatalf("the doctor's report:\n%s", report)
	}
}

func TestALostDiskIsRestoredAndWhatWaitedGoesOut(t *testing.T) {
	t.Parallel()
	for name, replica := range map[string]func(*testing.T) binary.Env{"file": fileReplica, "S3": s3Replica} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			start := s.deploy(replica(t))
			s.ServeWith(s.Exec(start))
			s.addTeam()
			s.receiver.Answer(hooktest.Status(http.StatusServiceUnavailable))
			s.API.As("bob").Put("/api/user/notifications/dnd", rig.JSON{"until": "2h"})
			s.mustPost(25)
			s.awaitReplica(start)

			s.Kill()
			s.loseDisk()
			s.ServeWith(s.Exec(start))

			held := s.API.As("bob").Get("/api/user/notifications/deliveries").Body
			if count := strings.Count(string(held), `"status":"held"`); count != 25 || len(s.smtp.To("bob@example.com")) > 0 {
				t.Fatalf("want 25 held mails and none sent, got %s", held)
			}
			s.receiver.Answer(s.accept)
			s.API.As("bob").Delete("/api/user/notifications/dnd")
			s.wantAllDelivered()

			// The restored database is replicated in its turn, and a clean stop uploads its last moment.
			s.awaitReplica(start)
			s.mustPost(5)
			if code := s.Stop(); code != 0 {
				t.Fatalf("exit code %d after SIGTERM:\n%s", code, s.Log())
			}
			s.loseDisk()
			rig.Output(t, s.Exec(start, "admin", "token", "alice")) // a command restores first, too
			s.ServeWith(s.Exec(start))
			s.wantAllDelivered()
			s.wantSoundDatabase()
			if file, err := os.Stat(s.Env["BELFRY_DB"]); err != nil || file.Mode().Perm() != 0o600 {
				t.Errorf("the restored file is not its owner's alone: %v, %v", file.Mode(), err)
			}
		})
	}
}

func (s *site) wantNoStart(start, message string) {
	s.t.Helper()
	process := rig.Start(s.t, s.Exec(start))
	if code := process.Wait(); code == 0 || !strings.Contains(process.Log(), message) {
		s.t.Errorf("want a refusal that says %q, got exit code %d:\n%s", message, code, process.Log())
	}
	if _, err := os.Stat(s.Env["BELFRY_DB"]); err == nil {
		s.t.Error("a database was made")
	}
}

func TestAFirstStartStopsRatherThanMakeAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	for message, env := range map[string]binary.Env{
		"the replica cannot be read":     s3At("http://" + loopback.FreeAddr(t)),
		"there is no folder":             {"LITESTREAM_REPLICA_URL": "file://" + filepath.Join(t.TempDir(), "not mounted", "replica")},
		"BELFRY_SECRET_KEY: must be set": {"LITESTREAM_REPLICA_URL": "file://" + t.TempDir(), "BELFRY_SECRET_KEY": " "},
		"cannot replicate a file with ?": {"LITESTREAM_REPLICA_URL": "file://" + t.TempDir(), "BELFRY_DB": filepath.Join(t.TempDir(), "what?.db")},
	} {
		t.Run(message, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.wantNoStart(s.deploy(env), message)
		})
	}
}

func TestADamagedReplicaIsNotTakenForAnEmptyOne(t *testing.T) {
	t.Parallel()
	s, replica := newSite(t), t.TempDir()
	start := s.deploy(binary.Env{"LITESTREAM_REPLICA_URL": "file://" + replica})
	s.ServeWith(s.Exec(start))
	s.awaitReplica(start)
	s.addTeam()
	s.Stop()
	s.loseDisk()

	first, err := filepath.Glob(filepath.Join(replica, "ltx", "*", "0000000000000001-*"))
	rig.Must(t, err)
	for _, file := range first {
		rig.Must(t, os.Remove(file))
	}
	s.wantNoStart(start, "the replica cannot be restored")
}

func TestAnExistingDatabaseStartsWhileItsReplicaIsDown(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	start := s.deploy(s3At("http://" + loopback.FreeAddr(t)))
	s.Run("admin", "create-user", "carol", "--email", "carol@example.com")
	s.ServeWith(s.Exec(start))
	s.addTeam()
	s.mustPost(3)
	s.wantAllDelivered()
	report, err := s.Exec(start, "doctor").Output()
	if err == nil || !strings.Contains(string(report), "The replica cannot be read") {
		t.Errorf("the doctor ended with %v:\n%s", err, report)
	}
}

func TestWithoutAReplicaItStartsAndWarns(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.ServeWith(s.Exec(s.deploy(binary.Env{"LITESTREAM_REPLICA_URL": "  ", "BELFRY_SECRET_KEY": ""})))
	if code := s.Stop(); code != 0 || !strings.Contains(s.Log(), "there is no replica") {
		t.Errorf("exit code %d:\n%s", code, s.Log())
	}
}

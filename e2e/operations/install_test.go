//go:build e2e

package operations

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"belfry/e2e/rig"
)

var asset = regexp.MustCompile(`"(/static/[^"]+)"`)

func headOf(t *testing.T, checkout string) string {
	t.Helper()
	return rig.Output(t, exec.Command("git", "-C", checkout, "rev-parse", "--short=12", "HEAD"))
}

// wantWorkingInstallation runs what is in folder from another one, outside any checkout.
func wantWorkingInstallation(t *testing.T, folder, commit string) {
	t.Helper()
	s := newSite(t)
	s.Program = filepath.Join(folder, "belfry")
	if version := s.Run("version"); !strings.Contains(version, commit) {
		t.Errorf("%q does not name the commit %s", version, commit)
	}
	s.ServeWith(s.Exec(filepath.Join(folder, "start.sh")))
	s.addTeam()

	assets := asset.FindAllStringSubmatch(string(s.API.Get("/login").Body), -1)
	if len(assets) < 2 {
		t.Errorf("the sign-in page has only the assets %v", assets)
	}
	for _, match := range assets {
		s.API.Get(match[1])
	}
	s.mustPost(1)
	s.wantAllDelivered()
}

func TestTheReleaseArchiveRuns(t *testing.T) {
	dist, unpacked, commit := t.TempDir(), t.TempDir(), headOf(t, ".")
	rig.Output(t, exec.Command("make", "-C", rig.Root(t), "dist", "DIST="+dist))
	archives, err := filepath.Glob(filepath.Join(dist, "*"))
	if err != nil || len(archives) != 1 {
		t.Fatalf("want one archive, got %v, %v", archives, err)
	}
	rig.Output(t, exec.Command("tar", "-xzf", archives[0], "-C", unpacked, "--strip-components=1"))
	for _, name := range []string{"litestream.yml", "Dockerfile", "fly.toml", "deploy/belfry.service", "docs/operations.md", "LICENSE"} {
		_, err := os.Stat(filepath.Join(unpacked, name))
		rig.Must(t, err)
	}
	wantWorkingInstallation(t, unpacked, commit)
}

func TestACloneBuildsAndRunsWithoutItsSource(t *testing.T) {
	clone, installed := t.TempDir(), t.TempDir()
	rig.Output(t, exec.Command("git", "clone", "--quiet", "file://"+rig.Root(t), clone))
	rig.Output(t, exec.Command("make", "-C", clone, "build"))
	for _, name := range []string{"belfry", "start.sh"} {
		rig.Copy(t, filepath.Join(clone, name), filepath.Join(installed, name))
	}
	commit := headOf(t, clone)
	rig.Must(t, os.RemoveAll(clone))
	wantWorkingInstallation(t, installed, commit)
}

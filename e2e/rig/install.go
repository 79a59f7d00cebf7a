package rig

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

const (
	giteaVersion   = "1.25.5"
	mailpitVersion = "1.30.1"
	ntfyVersion    = "2.21.0"
)

// Gitea returns the path of the gitea program, installing it from conda-forge on first use.
func Gitea(t testing.TB) string {
	t.Helper()
	return fromCondaForge(t, "gitea", giteaVersion)
}

// Mailpit returns the path of the mailpit program, installing it from conda-forge on first use.
func Mailpit(t testing.TB) string {
	t.Helper()
	return fromCondaForge(t, "mailpit", mailpitVersion)
}

// Ntfy returns the path of the ntfy program, installing it from conda-forge on first use.
func Ntfy(t testing.TB) string {
	t.Helper()
	return fromCondaForge(t, "ntfy", ntfyVersion)
}

func fromCondaForge(t testing.TB, program, version string) string {
	t.Helper()
	dir := cached(t, program+"-"+version, func(dir string) {
		micromamba := Program(t, "it installs "+program+"; see https://mamba.readthedocs.io", "micromamba")
		Output(t, exec.Command(micromamba, "create", "--yes", "--quiet", "--prefix", dir,
			"--channel", "conda-forge", program+"="+version))
	})
	return filepath.Join(dir, "bin", program)
}

// Litestream returns the path of the litestream program at the version that tools/go.mod pins.
// The first call builds it, which takes minutes; Go's build cache keeps it.
func Litestream(t testing.TB) string {
	t.Helper()
	cmd := exec.Command("go", "-C", filepath.Join(Root(t), "tools"), "tool", "-n", "litestream")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	return Output(t, cmd)
}

// NodeModules returns a node_modules folder with the packages of e2e/package.json, fit for NODE_PATH.
func NodeModules(t testing.TB) string {
	t.Helper()
	source := filepath.Join(Root(t), "e2e")
	lock, err := os.ReadFile(filepath.Join(source, "package-lock.json"))
	Must(t, err)
	dir := cached(t, fmt.Sprintf("npm-%.6x", sha256.Sum256(lock)), func(dir string) {
		Must(t, os.MkdirAll(dir, 0o755))
		for _, name := range []string{"package.json", "package-lock.json"} {
			Copy(t, filepath.Join(source, name), filepath.Join(dir, name))
		}
		cmd := exec.Command(Program(t, "it installs the checkers in e2e/package.json; install Node.js", "npm"), "ci", "--ignore-scripts")
		cmd.Dir = dir
		Output(t, cmd)
	})
	return filepath.Join(dir, "node_modules")
}

// Node runs a script that may require those packages, and returns its standard output.
func Node(t testing.TB, input []byte, args ...string) string {
	t.Helper()
	cmd := exec.Command(Program(t, "install Node.js", "node"), args...)
	cmd.Stdin, cmd.Env = bytes.NewReader(input), append(os.Environ(), "NODE_PATH="+NodeModules(t))
	return Output(t, cmd)
}

// Chromium returns the path of the browser: $CHROMIUM, or the first one found on PATH.
func Chromium(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("CHROMIUM"); path != "" {
		return path
	}
	return Program(t, "install it (Debian: apt-get install chromium) or set CHROMIUM to its path",
		"chromium", "chromium-browser", "google-chrome")
}

// WebhookDaemon returns the path of webhook, the daemon that runs a command for each request.
func WebhookDaemon(t testing.TB) string {
	t.Helper()
	return Program(t, "install it (Debian: apt-get install webhook); see https://github.com/adnanh/webhook", "webhook")
}

// Program finds the first of names on PATH, or fails the test with the advice.
func Program(t testing.TB, advice string, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not on PATH: %s", names[0], advice)
	return ""
}

// Copy copies a file. The copy can be read and run by everyone.
func Copy(t testing.TB, from, to string) {
	t.Helper()
	// A child does the writing: a file that this process holds open for writing while a
	// parallel test forks cannot be run ("text file busy").
	Output(t, exec.Command("install", "-m", "755", from, to))
}

// cached returns a folder in the cache that all checkouts share, calling install if it is not complete.
func cached(t testing.TB, name string, install func(dir string)) string {
	t.Helper()
	base, err := os.UserCacheDir()
	Must(t, err)
	dir := filepath.Join(base, "belfry", name)
	Must(t, os.MkdirAll(filepath.Dir(dir), 0o755))
	lock, err := os.Create(dir + ".lock")
	Must(t, err)
	defer lock.Close()
	Must(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))

	complete := filepath.Join(dir, ".complete")
	if _, err := os.Stat(complete); err != nil {
		t.Logf("installing %s", dir)
		Must(t, os.RemoveAll(dir))
		install(dir)
		Must(t, os.WriteFile(complete, nil, 0o644))
	}
	return dir
}

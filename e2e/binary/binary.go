// Package binary builds Belfry and runs it as an operator would.
package binary

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"belfry/app/apptest/loopback"
	"belfry/e2e/rig"
)

// Admin is the login of the administrator that Start creates.
const Admin = "root"

// Password is the password of every account that CreateUser makes.
const Password = "a sample password"

// Env holds environment variables by name.
type Env map[string]string

// Belfry is one installation: a folder, an address and an environment, which outlive its processes.
type Belfry struct {
	*rig.Process // The latest one. Stop and Kill end it; Serve starts the next.

	t testing.TB
	// Program is the binary. A test may name another before it calls Serve.
	Program string
	// Dir is the working folder, outside the checkout. It holds the database.
	Dir string
	URL string
	// Env is read at each start. It is all that the process inherits, but for PATH.
	Env Env
	// API acts as the administrator, once CreateAdmin has run.
	API rig.Client
}

var built struct {
	sync.Mutex
	path string
}

// Build compiles the checkout, once for all tests, and returns the binary's path.
func Build(t testing.TB) string {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	if built.path == "" {
		root := rig.Root(t)
		path := filepath.Join(root, ".bin", "belfry")
		rig.Output(t, exec.Command("go", "-C", root, "build", "-o", path, "."))
		built.path = path
	}
	return built.path
}

// New prepares an installation on a free port and starts nothing.
func New(t testing.TB, env Env) *Belfry {
	t.Helper()
	b := &Belfry{t: t, Program: Build(t), Dir: t.TempDir()}
	b.Env = Env{"BELFRY_ADDR": loopback.FreeAddr(t), "BELFRY_DB": filepath.Join(b.Dir, "belfry.db")}
	maps.Copy(b.Env, env)
	b.URL = "http://" + b.Env["BELFRY_ADDR"]
	return b
}

// Start returns a serving Belfry that has an administrator.
func Start(t testing.TB, env Env) *Belfry {
	t.Helper()
	b := New(t, env)
	b.CreateAdmin()
	b.Serve()
	return b
}

// Command prepares `belfry args…` in this installation.
func (b *Belfry) Command(args ...string) *exec.Cmd { return b.Exec(b.Program, args...) }

// Exec prepares any program in this installation's folder and environment.
func (b *Belfry) Exec(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = b.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	for name, value := range b.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// Run runs `belfry args…`, which must succeed, and returns its standard output.
func (b *Belfry) Run(args ...string) string {
	b.t.Helper()
	return rig.Output(b.t, b.Command(args...))
}

// CreateAdmin makes the administrator on the command line and gives API their token.
func (b *Belfry) CreateAdmin() {
	b.t.Helper()
	b.Run("admin", "create-user", Admin, "--email", Admin+"@example.com", "--admin")
	b.API = rig.NewClient(b.t, b.URL, b.Run("admin", "token", Admin))
}

// Serve starts `belfry serve` and waits until it is healthy.
func (b *Belfry) Serve() {
	b.t.Helper()
	b.ServeWith(b.Command("serve"))
}

// ServeWith is Serve for a command that starts Belfry in its own way.
func (b *Belfry) ServeWith(cmd *exec.Cmd) {
	b.t.Helper()
	b.Process = rig.Start(b.t, cmd)
	b.WaitHTTP(b.URL + "/healthz")
}

// Restart stops Belfry with SIGTERM, which must end in exit code 0, and serves again.
func (b *Belfry) Restart() {
	b.t.Helper()
	if code := b.Stop(); code != 0 {
		b.t.Fatalf("exit code %d after SIGTERM:\n%s", code, b.Log())
	}
	b.Serve()
}

// CreateUser makes an account with Password and the address LOGIN@example.com, and returns a client that acts as it.
func (b *Belfry) CreateUser(login string) rig.Client {
	b.t.Helper()
	b.API.Post("/api/admin/users", rig.JSON{"login": login, "email": login + "@example.com", "password": Password})
	return b.API.As(login)
}

// Package gitea runs a real Gitea on loopback and fills it through its API.
package gitea

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"belfry/app/apptest/loopback"
	"belfry/e2e/rig"
)

// Admin is the login of Gitea's administrator.
const Admin = "gitea-admin"

// Password is the password of every account.
const Password = "a sample password"

// nobody is the user and group that Gitea runs as when the tests run as root, which it refuses.
const nobody = 65534

// Gitea is a running forge. The end of the test removes it.
type Gitea struct {
	*rig.Process

	t   testing.TB
	dir string
	URL string
	// Token is the administrator's, with every scope.
	Token string
	// API acts as the administrator. Its paths begin after /api/v1.
	API rig.Client
}

const settings = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]s
ROOT_URL = http://127.0.0.1:%[1]s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = warn
`

// Start runs a Gitea with one administrator. Each of extra is added to its app.ini.
func Start(t testing.TB, extra ...string) *Gitea {
	t.Helper()
	addr := loopback.FreeAddr(t)
	_, port, err := net.SplitHostPort(addr)
	rig.Must(t, err)
	g := &Gitea{t: t, URL: "http://" + addr}

	// Another user can enter neither t.TempDir nor root's cache, so Gitea gets a folder and a copy of its own.
	g.dir, err = os.MkdirTemp("", "gitea")
	rig.Must(t, err)
	t.Cleanup(func() { rig.Must(t, os.RemoveAll(g.dir)) })
	rig.Copy(t, rig.Gitea(t), filepath.Join(g.dir, "gitea"))
	ini := fmt.Sprintf(settings, port) + strings.Join(extra, "\n")
	iniPath := filepath.Join(g.dir, "app.ini")
	rig.Must(t, os.WriteFile(iniPath, []byte(ini), 0o600))
	if os.Geteuid() == 0 {
		rig.Must(t, os.Chown(g.dir, nobody, nobody))
		rig.Must(t, os.Chown(iniPath, nobody, nobody))
	}

	rig.Output(t, g.command("migrate"))
	rig.Output(t, g.command("admin", "user", "create", "--admin", "--username", Admin, "--password", Password,
		"--email", Admin+"@example.com", "--must-change-password=false"))
	g.Token = rig.Output(t, g.command("admin", "user", "generate-access-token", "--username", Admin, "--scopes", "all", "--raw"))
	g.API = rig.NewClient(t, g.URL+"/api/v1", g.Token)
	g.Serve()
	return g
}

// Serve starts the server; after Stop or Kill it starts it again on the same data.
func (g *Gitea) Serve() {
	g.t.Helper()
	g.Process = rig.Start(g.t, g.command("web"))
	g.WaitHTTP(g.URL + "/api/healthz")
}

// In returns the same Gitea for use in a subtest.
func (g *Gitea) In(t testing.TB) *Gitea {
	shared := *g
	shared.t, shared.API.T = t, t
	return &shared
}

// Database returns the path of the SQLite file.
func (g *Gitea) Database() string { return filepath.Join(g.dir, "data", "gitea.db") }

func (g *Gitea) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(g.dir, "gitea"), append([]string{"--work-path", g.dir, "--config", filepath.Join(g.dir, "app.ini")}, args...)...)
	cmd.Dir = g.dir
	cmd.Env = []string{"HOME=" + g.dir, "USER=gitea", "PATH=" + os.Getenv("PATH")}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

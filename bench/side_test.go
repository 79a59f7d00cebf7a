//go:build bench

package bench

import (
	"cmp"
	"database/sql"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	_ "github.com/mattn/go-sqlite3"
	"golang.org/x/sync/errgroup"

	"belfry/e2e/binary"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// side is Belfry or Gitea, with the public repository acme/api and its issue 1.
// Their APIs agree on issues and comments.
type side struct {
	t       *testing.T
	repo    rig.Client // paths begin after the repository's
	addHook func(url string)
}

func (s side) comment() error {
	return succeed(s.repo, http.MethodPost, "/issues/1/comments", rig.JSON{"body": "A sample comment of an ordinary length, which mentions nobody."})
}

func (s side) openIssue() error {
	return succeed(s.repo, http.MethodPost, "/issues", rig.JSON{"title": "A sample issue"})
}

// succeed is Client.Do for any goroutine.
func succeed(c rig.Client, method, path string, body any) error {
	reply, err := c.Try(method, path, body)
	if err == nil && reply.Status/100 != 2 {
		err = fmt.Errorf("%s %s: %d %s", method, path, reply.Status, reply.Body)
	}
	return err
}

// repeat does the work count times in all, from several clients.
func repeat(t *testing.T, count, clients int, work func(i int) error) {
	t.Helper()
	var group errgroup.Group
	var next atomic.Int64
	for range clients {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				if err := work(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	rig.Must(t, group.Wait())
}

var program = flag.String("program", "", "a binary to measure in place of this checkout's, such as an older build")

type belfrySide struct {
	side
	*binary.Belfry
}

// startBelfry runs the binary with its default durability, allowed to reach the receivers.
func startBelfry(t *testing.T, env binary.Env, receivers ...*receiver) belfrySide {
	t.Helper()
	b := binary.New(t, env)
	b.Program = cmp.Or(*program, b.Program)
	var hosts []string
	for _, r := range receivers {
		hosts = append(hosts, r.Listener.Addr().String())
	}
	b.Env["WEBHOOK_ALLOWED_HOSTS"] = strings.Join(hosts, ",")
	b.CreateAdmin()
	b.Serve()
	t.Cleanup(func() { notePeak(t, b.Process) })
	b.API.Post("/api/orgs", rig.JSON{"login": "acme"})
	s := belfrySide{Belfry: b}
	s.side = s.addRepo(t, "api")
	return s
}

func (b belfrySide) addRepo(t *testing.T, name string) side {
	t.Helper()
	b.API.Post("/api/orgs/acme/repos", rig.JSON{"name": name})
	s := side{t: t, repo: b.API}
	s.repo.URL += "/api/repos/acme/" + name
	s.addHook = func(url string) {
		s.repo.Post("/hooks", rig.JSON{"url": url, "secret": secret, "events": []string{"comment:created"}})
	}
	rig.Must(t, s.openIssue())
	return s
}

func sample(i int) string { return fmt.Sprint("sample", i) }

func (b belfrySide) addPeople(count int) {
	repeat(b.t, count, 16, func(i int) error {
		return succeed(b.API, http.MethodPost, "/api/admin/users", rig.JSON{"login": sample(i), "email": sample(i) + "@example.com"})
	})
}

// addWatchers has the first people watch a repository of Belfry's.
func (s side) addWatchers(count int) {
	repeat(s.t, count, 16, func(i int) error { return succeed(s.repo.As(sample(i)), http.MethodPut, "/subscription", nil) })
}

type giteaSide struct {
	side
	*gitea.Gitea
}

func startGitea(t *testing.T) giteaSide {
	t.Helper()
	g := gitea.Start(t)
	g.CreateOrg(gitea.Admin, "acme")
	repo := g.CreateRepo("acme", "api", false)
	s := giteaSide{side{t, repo.API, func(url string) { repo.CreateHook(url, secret, "issue_comment") }}, g}
	rig.Must(t, s.openIssue())
	return s
}

// database is a running program's SQLite file, opened beside it.
type database struct {
	t *testing.T
	*sql.DB
}

func openDatabase(t *testing.T, path string) database {
	t.Helper()
	conn, err := sql.Open("sqlite3", path+"?_busy_timeout=60000&_journal_mode=WAL&_synchronous=FULL")
	rig.Must(t, err)
	conn.SetMaxOpenConns(1)
	t.Cleanup(func() { rig.Must(t, conn.Close()) })
	return database{t, conn}
}

func (d database) number(query string) (n int) {
	d.t.Helper()
	rig.Must(d.t, d.QueryRow(query).Scan(&n))
	return n
}

func (d database) do(statement string, args ...any) {
	d.t.Helper()
	_, err := d.Exec(statement, args...)
	rig.Must(d.t, err)
}

//go:build bench

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// The aged database is what a month leaves behind in the organization acme. Its people, sample0 and so on,
// work in teams. All may write to every repository, and each team watches 30 of them.
const (
	agedPeople = 2000
	agedRepos  = 3000
	agedLines  = 500
	agedSpan   = 28 * 24 * time.Hour // so that nothing is pruned while a workload runs

	// One team's sample of work is real, and the rest is copies of it.
	agedTeamSize  = 20
	sampleThreads = 20
	sampleRepos   = 10
)

var keptAged = flag.String("aged", "", "a file in which to keep the aged database between runs; it is built again once it is a day old")

// aged is built by the first workload of a run.
var aged struct {
	folder string
	token  string // the administrator's
}

func sample(i int) string   { return fmt.Sprint("sample", i) }
func agedRepo(i int) string { return fmt.Sprintf("service-%04d", i) }

// copyAged puts a copy of the aged database at path, and returns the administrator's token.
func copyAged(t *testing.T, path string) (token string) {
	t.Helper()
	if aged.folder == "" {
		var err error
		aged.folder, err = os.MkdirTemp("", "belfry-aged")
		rig.Must(t, err)
		t.Run("aging", prepareAged)
	}
	if aged.token == "" {
		t.Fatal("there is no aged database")
	}
	copyFile(t, agedFile(), path)
	return aged.token
}

func agedFile() string { return filepath.Join(aged.folder, "aged.db") }

func removeAged() {
	if err := os.RemoveAll(aged.folder); err != nil {
		fmt.Println(err)
	}
}

func prepareAged(t *testing.T) {
	if kept, err := os.Stat(*keptAged); err == nil && time.Since(kept.ModTime()) < 24*time.Hour {
		copyFile(t, *keptAged, agedFile())
	} else {
		buildAged(t)
		if *keptAged != "" {
			copyFile(t, agedFile(), *keptAged+".new")
			rig.Must(t, os.Rename(*keptAged+".new", *keptAged))
		}
	}
	// The command also migrates a file that an older build has made.
	aged.token = install(t, binary.Env{"BELFRY_DB": agedFile()}).Run("admin", "token", binary.Admin)
}

// copyFile waits for the disk, so that no workload pays for the copy.
func copyFile(t *testing.T, from, to string) {
	t.Helper()
	source, err := os.Open(from)
	rig.Must(t, err)
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	rig.Must(t, err)
	_, err = io.Copy(target, source)
	rig.Must(t, cmp.Or(err, target.Sync(), target.Close()))
}

func buildAged(t *testing.T) {
	r, env := healthyReceiver(t), startMailServer(t).env()
	env["BELFRY_DB"], env["BELFRY_BATCH_QUIET"] = agedFile(), "1s"
	b := belfrySide{side: side{t: t}, Belfry: install(t, env, r)}
	b.CreateAdmin()
	b.serve()
	b.file = openDatabase(t, agedFile())
	b.addOrganization()

	var hooks []int64
	for _, events := range []string{"*", "comment:created"} {
		hooks = append(hooks, b.API.Post("/api/orgs/acme/hooks", rig.JSON{"url": r.URL, "events": []string{events}}).Created().ID)
	}
	b.file.awaitNone(waitingWebhooks)
	work := b.file.startActivity()
	b.workAsOneTeam()
	b.file.awaitNone(waitingWebhooks)
	b.file.awaitNone(waitingDeliveries)
	for _, id := range hooks { // Their log stays, and their receiver does not.
		b.API.Patch(fmt.Sprint("/api/hooks/", id), rig.JSON{"active": false})
	}

	const times = agedPeople / agedTeamSize * agedLines / sampleThreads
	b.offline(func() {
		work.backdate(agedSpan)
		work.multiply(times, spread{
			later: agedSpan / times, people: agedTeamSize,
			repos: sampleRepos, firstRepo: b.file.repoID("acme/" + agedRepo(0)), repoCount: agedRepos,
		})
		b.file.do(`INSERT OR IGNORE INTO watches (repo_id, user_id, kinds)
			SELECT DISTINCT repo_id, user_id, (SELECT max(kinds) FROM watches) FROM inbox_piles`)
	})
	b.checkAged()
	b.stop()
	b.file.do("PRAGMA wal_checkpoint(TRUNCATE)")
}

// addOrganization makes people and repositories one at a time, so that their ids follow their numbers.
func (b belfrySide) addOrganization() {
	b.API.Post("/api/orgs", rig.JSON{"login": "acme"})
	b.CreateUser(sample(0))
	repeat(b.t, agedPeople-1, 1, func(i int) error { return b.addPerson(sample(1 + i)) })
	repeat(b.t, agedRepos, 1, func(i int) error {
		return succeed(b.API, http.MethodPost, "/api/orgs/acme/repos", rig.JSON{"name": agedRepo(i), "private": true})
	})
	b.offline(func() {
		// Hashing a password for each would take minutes, and a local organization has no API for a base permission.
		b.file.do("INSERT OR IGNORE INTO passwords SELECT u.id, p.hash FROM users u, passwords p WHERE p.user_id = ?", b.file.userID(sample(0)))
		b.file.do("INSERT INTO org_members (org_id, person_id, is_restricted) SELECT o.id, p.id, 0 FROM orgs o, people p WHERE p.login GLOB 'sample*'")
		b.file.do("INSERT INTO member_grants (repo_id, org_id, permission, kinds, is_base) SELECT id, org_id, 2, 7, 1 FROM repos")
	})
}

// workAsOneTeam has the second team open threads that the first team watches, and reads four in five of them.
// Half are issues with a comment, and half are pull requests with a review request.
func (b belfrySide) workAsOneTeam() {
	for i := range sampleRepos {
		b.forPeople(0, agedTeamSize, http.MethodPut, "/api/repos/acme/"+agedRepo(i)+"/subscription", nil)
	}
	for i := range sampleThreads {
		author, repo := b.API.As(sample(agedTeamSize+i)), "/api/repos/acme/"+agedRepo(i%sampleRepos)
		label := []string{"bug", "feature", "docs"}[i%3]
		if i == 0 {
			label = "security"
		}
		thread := rig.JSON{
			"title": fmt.Sprintf("Retry the export of batch %d when its upload times out", i), "labels": []string{label},
			"body": "A sample description. The export stops after the first timeout, and someone has to start it again by hand.",
		}
		if i < sampleRepos {
			issue := author.Post(repo+"/issues", thread).Created()
			author.Post(fmt.Sprint(repo, "/issues/", issue.Number, "/comments"), sampleComment)
		} else {
			pull := author.Post(repo+"/pulls", thread).Created()
			author.Post(fmt.Sprint(repo, "/pulls/", pull.Number, "/requested_reviewers"), rig.JSON{"reviewers": []string{sample(i)}})
		}
		if i+1 == sampleThreads*4/5 {
			b.file.awaitNone(waitingDeliveries) // What has been read is not mailed.
			b.forPeople(0, agedTeamSize, http.MethodPost, inboxAPI+"/read", rig.JSON{"all": true})
		}
	}
}

// checkAged looks at the copies as Belfry does.
func (b belfrySide) checkAged() {
	b.file.want("pragma_foreign_key_check", 0)
	b.file.want(fmt.Sprintf("(SELECT 1 FROM inbox_piles GROUP BY user_id HAVING sum(lines) = %d)", agedLines), agedPeople)
	for _, i := range []int{0, agedPeople / 2, agedPeople - 1} {
		b.wantBadge(sample(i), agedLines/5)
	}
	for _, table := range []string{"threads", "events", "inbox_lines", "notifications", "deliveries", "webhook_payloads", "webhook_deliveries"} {
		b.t.Logf("%s: %d rows", table, b.file.count(table))
	}
	b.t.Logf("the file: %d MiB", b.file.number("SELECT page_count * page_size >> 20 FROM pragma_page_count, pragma_page_size"))
}

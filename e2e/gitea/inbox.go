package gitea

import (
	"database/sql"
	"fmt"
	"path"
	"slices"
	"strconv"
	"time"

	"belfry/e2e/rig"
)

// Notification is an entry of someone's inbox on Gitea.
type Notification struct {
	ID        int64
	Unread    bool
	UpdatedAt time.Time `json:"updated_at"`
	Subject   struct {
		URL string `json:"html_url"`
	}
}

// Notification gives someone's entry for a thread, or the zero one if it is not among their 50 latest.
func (r Repo) Notification(login string, number int) Notification {
	r.API.T.Helper()
	var latest []Notification
	r.API.As(login).Get("/notifications?all=true&limit=50").Into(&latest)
	i := slices.IndexFunc(latest, func(n Notification) bool { return path.Base(n.Subject.URL) == strconv.Itoa(number) })
	if i < 0 {
		return Notification{}
	}
	return latest[i]
}

// AwaitNotification waits until someone has an unread entry for a thread that is later than the one before,
// which may be zero. Gitea writes them in the background.
func (r Repo) AwaitNotification(login string, number int, before Notification) (n Notification) {
	r.API.T.Helper()
	rig.Eventually(r.API.T, fmt.Sprintf("Gitea to notify %s of #%d", login, number), func() bool {
		n = r.Notification(login, number)
		return n.Unread && n.UpdatedAt.After(before.UpdatedAt)
	})
	return n
}

// Mention comments on a thread in words that mention someone, and waits for their entry. It
// first lets the second of their last entry pass, in which the two could not be told apart.
func (r Repo) Mention(login string, number int) Notification {
	r.API.T.Helper()
	before := r.Notification(login, number)
	time.Sleep(time.Until(before.UpdatedAt.Add(time.Second)))
	r.Comment(number, "Any news, @"+login+"?")
	return r.AwaitNotification(login, number, before)
}

// MarkRead reads an entry, as its owner does on Gitea.
func (g *Gitea) MarkRead(login string, n Notification) {
	g.t.Helper()
	g.API.As(login).Patch(fmt.Sprint("/notifications/threads/", n.ID), nil)
}

// FillInbox gives a repository that has no threads so many issues by the administrator, and someone an
// unread entry for each. They are a day old, three to a second. Through the API that would take minutes.
func (g *Gitea) FillInbox(login string, repo Repo, count int) {
	g.t.Helper()
	db, err := sql.Open("sqlite3", "file:"+g.Database()+"?_busy_timeout=60000")
	rig.Must(g.t, err)
	defer db.Close()
	_, err = db.Exec(`
		WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :count)
		INSERT INTO issue (repo_id, "index", poster_id, name, content, is_closed, is_pull, created_unix, updated_unix)
		SELECT :repo, n, 1, 'Old issue ' || n, '', false, false, unixepoch() - 86400 + n / 3, unixepoch() - 86400 + n / 3 FROM numbers`,
		sql.Named("count", count), sql.Named("repo", repo.ID))
	rig.Must(g.t, err)
	_, err = db.Exec(`
		INSERT INTO notification (user_id, repo_id, status, source, issue_id, updated_by, created_unix, updated_unix)
		SELECT (SELECT id FROM user WHERE name = :login), repo_id, 1, 1, id, poster_id, created_unix, updated_unix FROM issue WHERE repo_id = :repo`,
		sql.Named("repo", repo.ID), sql.Named("login", login))
	rig.Must(g.t, err)
}

//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// side is a public repository of Belfry's or Gitea's, with its issue 1. Their APIs agree on issues and comments.
type side struct {
	t       *testing.T
	repo    rig.Client // paths begin after the repository's
	addHook func(url string)
}

var (
	sampleIssue   = rig.JSON{"title": "A sample issue"}
	sampleComment = rig.JSON{"body": "A sample comment of an ordinary length, which mentions nobody."}
)

func (s side) comment() error { return s.commentOn(1) }

func (s side) commentOn(issue int) error {
	return succeed(s.repo, http.MethodPost, fmt.Sprint("/issues/", issue, "/comments"), sampleComment)
}

func (s side) openIssue() error { return succeed(s.repo, http.MethodPost, "/issues", sampleIssue) }

// succeed is Client.Do for any goroutine.
func succeed(c rig.Client, method, path string, body any) error {
	reply, err := c.Try(method, path, body)
	if err == nil && reply.Status/100 != 2 {
		err = fmt.Errorf("%s %s: %d %s", method, path, reply.Status, reply.Body)
	}
	return err
}

func get(c rig.Client, path string) func() time.Duration {
	return func() time.Duration { return timed(func() { c.Get(path) }) }
}

// giteaSide is a Gitea that holds nothing but acme/api.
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

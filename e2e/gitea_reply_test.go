//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"belfry/app/forge"
	giteaapi "belfry/app/forge/gitea"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// giteaReplies reads and answers alice's pull request #1 in acme's private repository api. Bob may write there, and carol may only read.
type giteaReplies struct {
	t      *testing.T
	forge  *gitea.Gitea
	repo   gitea.Repo // as alice
	ids    map[string]int64
	tokens int
}

// The steps share one Gitea, and each builds on those before it.
func TestGiteaTakesRepliesAsTheClientExpects(t *testing.T) {
	g := &giteaReplies{t: t, forge: gitea.Start(t, "[queue]\nBATCH_LENGTH = 1")}
	g.repo, g.ids = g.forge.CreateAcme()
	g.ids["carol"] = g.forge.CreateUser("carol")
	g.repo.AddCollaborator("carol", "read")
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"files come with their sizes", g.listFiles},
		{"checks, texts and places are read with the weakest token", g.read},
		{"a reply is given as the history lists it", g.reply},
		{"a comment and a review need a scope each", g.checkScopes},
		{"a review is of the head that was read", g.pin},
		{"a review publishes no drafts", g.keepDrafts},
		{"a refusal has Gitea's reason", g.refuse},
		{"only the first of many files are read", g.listManyFiles},
	} {
		t.Log(step.name)
		step.run()
	}
}

// giteaReader is someone who has read a pull request with their own token.
type giteaReader struct {
	forge.Correspondent
	t *testing.T
	n forge.Notification
}

func (g *giteaReplies) reader(login string, number int64, scopes ...string) giteaReader {
	g.t.Helper()
	if scopes == nil {
		scopes = ownScopes
	}
	g.tokens++
	token := g.forge.CreateToken(login, fmt.Sprint("token ", g.tokens), scopes...)
	r := giteaReader{t: g.t, Correspondent: giteaapi.NewCorrespondent(g.forge.URL, token, forge.Person{ID: g.ids[login], Login: login})}
	repo, err := r.Repo(g.t.Context(), g.repo.ID)
	rig.Must(g.t, err)
	r.n = forge.Notification{Repo: repo, Thread: forge.Thread{Kind: model.Pull, Number: number}}
	listed, err := r.History(g.t.Context(), r.n, 0)
	rig.Must(g.t, err)
	r.n.Thread = listed[len(listed)-1].Thread
	return r
}

var readOnlyScopes = []string{"read:issue", "read:repository"}

func (r giteaReader) send(verdict model.Verdict, body string) (forge.Change, error) {
	if verdict == "" {
		return r.Comment(r.t.Context(), r.n.Repo, r.n.Thread, body)
	}
	return r.Review(r.t.Context(), r.n.Repo, r.n.Thread, verdict, body)
}

// notes lists the changes that have a note.
func (r giteaReader) notes() []forge.Change {
	r.t.Helper()
	changes, err := r.History(r.t.Context(), r.n, 0)
	rig.Must(r.t, err)
	return slices.DeleteFunc(changes, func(c forge.Change) bool { return c.Note.ID == 0 })
}

func (r giteaReader) wantSent(verdict model.Verdict, body string) {
	r.t.Helper()
	before := len(r.notes())
	got, err := r.send(verdict, body)
	rig.Must(r.t, err)
	added := r.notes()[before:]
	if len(added) != 1 {
		r.t.Fatalf("%s %q added %+v", verdict, body, added)
	}
	listed := added[0]
	// Gitea stores a review and its text one after the other, so a second may turn between them.
	if verdict != "" && listed.At.Sub(got.At).Abs().Seconds() <= 1 {
		listed.At = got.At
	}
	listed.Thread, listed.HasSequel, listed.Note.Writing = r.n.Thread, false, forge.Writing{}
	if !reflect.DeepEqual(got, listed) || got.Note.Body != body || got.Verdict != verdict {
		r.t.Errorf("\n   got %+v\nlisted %+v", got, listed)
	}
}

func (r giteaReader) wantRefused(verdict model.Verdict, body string, status int, words string) {
	r.t.Helper()
	before := len(r.notes())
	_, err := r.send(verdict, body)
	if got, reason := rest.Refusal(err); got != status || !strings.Contains(reason, words) || rest.IsInDoubt(err) || len(r.notes()) != before {
		r.t.Errorf("%s %q gave %v, want %d and %q", verdict, body, err, status, words)
	}
}

func newFile(path, content string) rig.JSON {
	return rig.JSON{"operation": "create", "path": path, "content": []byte(content)}
}

func (g *giteaReplies) commit(from, to string, files ...rig.JSON) {
	g.t.Helper()
	g.repo.API.Post("/contents", rig.JSON{"branch": from, "new_branch": to, "files": files})
}

func (g *giteaReplies) listFiles() {
	const kept = "a text that is long enough to be known again\n"
	g.commit("main", "main", newFile("limits.go", "one\ntwo\nthree\n"), newFile("old.go", "gone\n"), newFile("before.txt", kept))
	change := func(operation, from, to, content string) rig.JSON {
		var file struct{ SHA string }
		g.repo.API.Get("/contents/" + from).Into(&file)
		return rig.JSON{"operation": operation, "from_path": from, "path": to, "sha": file.SHA, "content": []byte(content)}
	}
	g.commit("main", "limits", newFile("docs/größe 1.md", "a\nb\n"), newFile("logo.png", "\x89PNG\x00\x00"), change("delete", "old.go", "old.go", ""),
		change("update", "limits.go", "limits.go", "one\n2\nthree\nfour\n"), change("update", "before.txt", "after.txt", kept))
	g.repo.API.Post("/pulls", rig.JSON{"base": "main", "head": "limits", "title": "Add rate limits", "body": "For @bob"})

	bob := g.reader("bob", 1, readOnlyScopes...)
	got, err := bob.Files(g.t.Context(), bob.n.Repo, bob.n.Thread)
	want := []model.ChangedFile{
		{Path: "after.txt", OldPath: "before.txt", Change: model.FileRenamed}, {Path: "docs/größe 1.md", Change: model.FileAdded, Additions: 2},
		{Path: "limits.go", Change: model.FileModified, Additions: 2, Deletions: 1}, {Path: "logo.png", Change: model.FileAdded},
		{Path: "old.go", Change: model.FileDeleted, Deletions: 1},
	}
	if err != nil || !slices.Equal(got.Files, want) || got.HasMore || got.URL != g.repo.URL+"/pulls/1/files" {
		g.t.Errorf("got %+v, %v", got, err)
	}
}

func (g *giteaReplies) read() {
	g.repo.SetStatus(g.repo.Head(1), "test", "failure")
	g.repo.Comment(1, "A *whole*\n\ntext")
	g.repo.As("carol").API.Post("/pulls/1/reviews", rig.JSON{"event": "COMMENT", "body": "Two things", "comments": []rig.JSON{
		{"path": "limits.go", "new_position": 4, "body": "A new line"}, {"path": "old.go", "old_position": 1, "body": "An old line"},
	}})
	bob, places := g.reader("bob", 1, readOnlyScopes...), map[string]model.LinePlace{}
	for _, c := range bob.notes() {
		places[c.Note.Body] = c.Note.Place
	}
	want := map[string]model.LinePlace{"A *whole*\n\ntext": {}, "Two things": {}, "A new line": {Path: "limits.go", Line: 4}, "An old line": {Path: "old.go", Line: 1}}
	if !reflect.DeepEqual(places, want) || bob.n.Thread.Body != "For @bob" {
		g.t.Errorf("the description is %q, and the texts are %+v", bob.n.Thread.Body, places)
	}
	checks, err := bob.Checks(g.t.Context(), bob.n.Repo, bob.n.Thread.HeadSHA, 1)
	if err != nil || len(checks) != 1 || checks[0].Check.State != model.CheckFailure || checks[0].Check.URL != "https://ci.example.com/"+bob.n.Thread.HeadSHA {
		g.t.Errorf("the checks: %+v, %v", checks, err)
	}
}

func (g *giteaReplies) reply() {
	bob, head := g.reader("bob", 1), g.repo.Head(1)
	const text = "@alice, is <b>\"5 %\"</b> & more\n\nin `größe` 🙂 right?"
	bob.wantSent("", text)
	bob.wantSent(model.Commented, "A thought")
	bob.wantSent(model.ChangesRequested, "Not yet")
	bob.wantSent(model.Approved, "")
	bob.wantSent(model.Approved, "And again") // Gitea does not mind a repeat.
	if got := g.repo.Comments(1)[1:]; !slices.Equal(got, []gitea.Post{{Author: "bob", Body: text}}) {
		g.t.Errorf("the comments: %+v", got)
	}
	want := []gitea.Post{
		{Author: "bob", Body: "A thought", State: "COMMENT", SHA: head}, {Author: "bob", Body: "Not yet", State: "REQUEST_CHANGES", SHA: head},
		{Author: "bob", State: "APPROVED", SHA: head}, {Author: "bob", Body: "And again", State: "APPROVED", SHA: head},
	}
	if got := g.repo.Reviews(1)[1:]; !slices.Equal(got, want) {
		g.t.Errorf("the reviews: %+v", got)
	}
	g.reader("carol", 1).wantSent(model.Approved, "A reader may too")
}

func (g *giteaReplies) checkScopes() {
	commenter, reviewer := g.reader("bob", 1, "write:issue", "read:repository"), g.reader("bob", 1, "read:issue", "write:repository")
	commenter.wantSent("", "Hello")
	commenter.wantRefused(model.Approved, "", http.StatusForbidden, "required=[write:repository]")
	reviewer.wantSent(model.Approved, "")
	reviewer.wantRefused("", "Hello", http.StatusForbidden, "required=[write:issue]")
}

func (g *giteaReplies) pin() {
	bob := g.reader("bob", 1)
	head := g.repo.PushToPull(1)
	if now := g.reader("bob", 1).n.Thread.HeadSHA; now != head {
		g.t.Errorf("the head reads %s after a push of %s", now, head)
	}
	bob.wantSent(model.Approved, "Late")
	var reviews []struct {
		SHA   string `json:"commit_id"`
		Stale bool
	}
	g.repo.API.Get("/pulls/1/reviews").Into(&reviews)
	if last := reviews[len(reviews)-1]; last.SHA != bob.n.Thread.HeadSHA || !last.Stale {
		g.t.Errorf("a review of %s is %+v", bob.n.Thread.HeadSHA, last)
	}
}

func (g *giteaReplies) keepDrafts() {
	const draft = "A rude first thought"
	bob, onGitea := g.reader("bob", 1), g.repo.As("bob")
	isPublished := func() bool {
		return slices.ContainsFunc(g.reader("alice", 1).notes(), func(c forge.Change) bool { return c.Note.Body == draft })
	}
	onGitea.API.Post("/pulls/1/reviews", rig.JSON{"event": "PENDING", "body": "Begun", "comments": []rig.JSON{{"path": "limits.go", "new_position": 2, "body": draft}}})
	bob.wantRefused(model.Approved, "", 0, "would publish its draft comments")
	bob.wantSent("", "A comment leaves them alone")
	g.reader("carol", 1).wantSent(model.Commented, "So does another's review")
	if isPublished() {
		g.t.Error("the draft was published")
	}
	if onGitea.Review(1, "APPROVED", ""); !isPublished() {
		g.t.Error("Gitea no longer publishes drafts with a review, so Belfry need not refuse one")
	}
	bob.wantSent(model.Approved, "")
}

func (g *giteaReplies) refuse() {
	const invalid = http.StatusUnprocessableEntity
	alice, bob, carol := g.reader("alice", 1), g.reader("bob", 1), g.reader("carol", 1)
	alice.wantRefused(model.Approved, "", invalid, "approve your own pull is not allowed")
	alice.wantRefused(model.ChangesRequested, "No", invalid, "reject your own pull is not allowed")
	bob.wantRefused("", "", invalid, "[Body]: Required")
	bob.wantRefused(model.ChangesRequested, " ", invalid, "review event REQUEST_CHANGES requires a body")
	bob.wantRefused(model.Commented, "", invalid, "review event COMMENT requires a body or a comment")

	g.repo.API.Put("/issues/1/lock", rig.JSON{"lock_reason": "Resolved"})
	carol.wantRefused("", "Hello", http.StatusForbidden, "You cannot comment on a locked issue.")
	carol.wantSent(model.Commented, "A lock does not stop a review")
	bob.wantSent("", "Or someone who may write")

	g.repo.API.Patch("/pulls/1", rig.JSON{"state": "closed"})
	bob.wantRefused(model.Approved, "", invalid, "can't submit review for a closed or merged PR")
	bob.wantRefused(model.ChangesRequested, "No", invalid, "can't submit review for a closed or merged PR")
	bob.wantSent(model.Commented, "A last word")

	g.repo.API.Patch("", rig.JSON{"archived": true})
	bob.wantRefused("", "Hello", http.StatusLocked, "archived")
	g.repo.API.Patch("", rig.JSON{"archived": false})
}

func (g *giteaReplies) listManyFiles() {
	var files []rig.JSON
	for i := range model.MaxChangedFiles + 20 {
		files = append(files, newFile(fmt.Sprintf("many/%03d.txt", i), "a line\n"))
	}
	g.commit("main", "many", files...)
	g.repo.API.Post("/pulls", rig.JSON{"base": "main", "head": "many", "title": "Add many files"})
	bob := g.reader("bob", 2)
	got, err := bob.Files(g.t.Context(), bob.n.Repo, bob.n.Thread)
	if err != nil || len(got.Files) != model.MaxChangedFiles || !got.HasMore {
		g.t.Fatalf("%d files, more: %t, %v", len(got.Files), got.HasMore, err)
	}
	for i, file := range got.Files {
		if file.Path != files[i]["path"] || file.Additions != 1 {
			g.t.Fatalf("file %d is %+v", i, file)
		}
	}
}

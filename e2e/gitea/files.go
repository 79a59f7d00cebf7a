package gitea

import (
	"crypto/rand"

	"belfry/e2e/rig"
)

// OpenPullAdding makes the branch with one commit that adds a file at each path, opens a pull request from it, and returns its number.
func (r Repo) OpenPullAdding(branch, title string, paths ...string) int {
	r.API.T.Helper()
	r.AddFiles(branch, paths...)
	return r.API.Post("/pulls", rig.JSON{"base": "main", "head": branch, "title": title}).Created().Number
}

// AddFiles commits a file at each path to main, or to a new branch off main, and returns the commit.
func (r Repo) AddFiles(branch string, paths ...string) string {
	r.API.T.Helper()
	return r.commitFiles("main", branch, newFiles(paths))
}

// PushAdding is PushToPull for a commit that adds a file at each path.
func (r Repo) PushAdding(number int, paths ...string) string {
	r.API.T.Helper()
	return r.pushFiles(number, newFiles(paths))
}

// PushRenaming is PushToPull for a commit that moves a file.
func (r Repo) PushRenaming(number int, from, to string) string {
	r.API.T.Helper()
	var file struct{ SHA, Content string }
	r.API.Get("/contents/" + from + "?ref=" + r.Head(number)).Into(&file)
	return r.pushFiles(number, []rig.JSON{{"operation": "update", "from_path": from, "path": to, "sha": file.SHA, "content": file.Content}})
}

// newFiles gives each its own text, so that Git takes none for a renamed one.
func newFiles(paths []string) (files []rig.JSON) {
	for _, path := range paths {
		files = append(files, rig.JSON{"operation": "create", "path": path, "content": []byte(rand.Text() + "\n")})
	}
	return files
}

func (r Repo) pushFiles(number int, files []rig.JSON) string {
	r.API.T.Helper()
	branch := r.head(number).Ref
	sha := r.commitFiles(branch, branch, files)
	r.AwaitHead(number, sha)
	return sha
}

func (r Repo) commitFiles(from, to string, files []rig.JSON) string {
	r.API.T.Helper()
	var answer struct{ Commit struct{ SHA string } }
	r.API.Post("/contents", rig.JSON{"branch": from, "new_branch": to, "files": files}).Into(&answer)
	return answer.Commit.SHA
}

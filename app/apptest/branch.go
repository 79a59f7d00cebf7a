package apptest

import (
	"fmt"
	"strings"
)

// SHA is a commit's hash made of one hexadecimal digit.
func SHA(digit string) string { return strings.Repeat(digit, 40) }

// Push says that the client has pushed a commit to a branch.
func (c Client) Push(branch, sha, title string) {
	c.App.T.Helper()
	c.Put(c.RepoAPI()+"/branches/"+branch, JSON{"sha": sha, "title": title})
}

// WatchOnly watches some kinds of thread in the repository, such as "builds".
func (c Client) WatchOnly(kinds ...string) {
	c.App.T.Helper()
	c.Put(c.RepoAPI()+"/subscription", JSON{"only": kinds})
}

// TakerAPI is the path at which someone takes the failing branch whose thread has a number.
func (c Client) TakerAPI(build int64) string {
	return fmt.Sprintf("%s/builds/%d/taker", c.RepoAPI(), build)
}

// MergeAs merges the pull request, which moves its base branch to a commit.
func (t Thread) MergeAs(sha string) Thread {
	t.by.App.T.Helper()
	return t.do("PUT", t.PullAPI()+"/merge", JSON{"merge_commit_sha": sha})
}

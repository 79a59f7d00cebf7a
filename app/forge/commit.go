package forge

import (
	"cmp"
	"fmt"
	"strings"
)

// CommitOrNone is empty for the hash of zeros, which stands for no commit.
func CommitOrNone(sha string) string {
	if strings.Trim(sha, "0") == "" {
		return ""
	}
	return sha
}

// CommitTitle is the first line of a commit's message that is not blank.
func CommitTitle(message string) string {
	title, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(title)
}

// CommitOf is the hash of the commit that a thread is about or, failing that, the start of it that model.CommitNumber made a number of.
func CommitOf(thread Thread) string {
	return cmp.Or(thread.HeadSHA, fmt.Sprintf("%013x", thread.Number))
}

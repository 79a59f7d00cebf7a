package forge

import "strings"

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

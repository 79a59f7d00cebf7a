package input

import (
	"strings"

	"belfry/app/model"
)

// NamesCommit tells whether a text is a commit's hash, or at least as much of its beginning as pages show.
func NamesCommit(text, sha string) bool {
	return strings.HasPrefix(sha, text) && len(text) >= len(model.ShortSHA(sha))
}

// CheckHead refuses a head_sha that does not name a pull request's head. Moved is the error if it is of another commit.
func CheckHead(text, head string, moved error) error {
	switch {
	case NamesCommit(text, head):
		return nil
	case text != "" && strings.HasPrefix(head, text):
		return model.Invalid("head_sha", "needs at least %d digits", len(model.ShortSHA(head)))
	default:
		return moved
	}
}

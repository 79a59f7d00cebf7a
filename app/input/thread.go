package input

import (
	"strings"
	"unicode"

	"belfry/app/model"
)

const maxBranch = 255 // characters

// ParseBranch reads the name of a branch, which may hold slashes.
func ParseBranch(field, text string) (string, error) {
	name := strings.TrimSpace(text)
	if name == "" {
		return "", model.Invalid(field, "is required")
	}
	if name != strings.ToValidUTF8(name, "") || strings.ContainsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return "", model.Invalid(field, "must be the name of a branch, without spaces or control characters")
	}
	return name, atMost(field, name, maxBranch)
}

// ParseLabels reads all the labels of a thread.
func ParseLabels(field string, names []string) (model.Labels, error) {
	if len(names) > model.MaxLabels {
		return "", model.Invalid(field, "lists %d labels; the limit is %d", len(names), model.MaxLabels)
	}
	lines := make([]string, len(names))
	for i, name := range names {
		var err error
		if lines[i], err = ParseOptionalLine(field, name); err != nil {
			return "", err
		}
	}
	return model.LabelsOf(lines), nil
}

// ParsePaths reads the paths that a pull request changes, from its repository's root.
func ParsePaths(field string, typed []string) (model.ChangedPaths, error) {
	if len(typed) > model.MaxPaths {
		return model.ChangedPaths{}, model.Invalid(field, "lists %d paths; the limit is %d", len(typed), model.MaxPaths)
	}
	paths := make([]string, len(typed))
	for i, path := range typed {
		line, err := ParseOptionalLine(field, path)
		if err != nil {
			return model.ChangedPaths{}, err
		}
		paths[i] = strings.TrimLeft(strings.TrimPrefix(line, "./"), "/")
	}
	return model.PathsOf(paths, false), nil
}

var verdicts = map[string]model.Verdict{"APPROVE": model.Approved, "REQUEST_CHANGES": model.ChangesRequested, "COMMENT": model.Commented}

// ParseVerdict reads the event of a review: APPROVE, REQUEST_CHANGES or COMMENT.
func ParseVerdict(field, text string) (model.Verdict, error) {
	event, err := Choose(field, text, "APPROVE", "REQUEST_CHANGES", "COMMENT")
	return verdicts[event], err
}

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

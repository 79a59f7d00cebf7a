package input

import (
	"net/url"
	"strings"
	"unicode"

	"belfry/app/model"
)

const (
	maxBranch = 255  // characters
	maxLink   = 2048 // characters
)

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

// ParseOptionalLine is ParseLine for a text that may be empty.
func ParseOptionalLine(field, text string) (string, error) {
	text = OneLine(text)
	return text, atMost(field, text, model.MaxTitle)
}

// SafeLink is an address that people will be given to click. It is empty unless the link is http or
// https and not too long. A bad link is not refused, since what it came with would be lost too.
func SafeLink(link string) string {
	u, err := url.Parse(strings.TrimSpace(link))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || len(link) > maxLink {
		return ""
	}
	return u.String()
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

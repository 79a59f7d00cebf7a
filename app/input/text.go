package input

import (
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"belfry/app/model"
)

// Keyword is text as it is compared with a fixed word: trimmed and in lower case.
func Keyword(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// terminalCode matches ECMA-48's control sequences, which set colours, and its operating system commands, which make links.
var terminalCode = regexp.MustCompile(`(?:\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]+[0-~]`)

// BareName is a typed login or team, trimmed and without its @.
func BareName(text string) string { return strings.TrimPrefix(strings.TrimSpace(text), "@") }

// OneLine trims text, removes terminal codes, and puts a space for each run of line ends and other control characters.
func OneLine(text string) string {
	text = terminalCode.ReplaceAllString(text, "")
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
}

// ParseLine reads a required one-line text, such as a title.
func ParseLine(field, text string) (string, error) {
	text = OneLine(text)
	if text == "" {
		return "", model.Invalid(field, "is required")
	}
	return text, atMost(field, text, model.MaxTitle)
}

// ParseOptionalLine is ParseLine for a text that may be empty.
func ParseOptionalLine(field, text string) (string, error) {
	text = OneLine(text)
	return text, atMost(field, text, model.MaxTitle)
}

// ParseBody reads a comment or description, which may be empty.
func ParseBody(field, text string) (string, error) {
	text = strings.TrimRightFunc(strings.ReplaceAll(text, "\r\n", "\n"), unicode.IsSpace)
	return text, atMost(field, text, model.MaxBody)
}

// ParseComment is ParseBody for a text that must say something.
func ParseComment(field, text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", model.Invalid(field, "is required")
	}
	return ParseBody(field, text)
}

func atMost(field, text string, limit int) error {
	if n := utf8.RuneCountInString(text); n > limit {
		return model.Invalid(field, "has %d characters; the limit is %d", n, limit)
	}
	return nil
}

var namePattern = regexp.MustCompile(`^\w([\w.-]{0,98}\w)?$`)

// ParseName reads the name of an account, organization, team or repository.
func ParseName(field, text string) (string, error) {
	name := strings.TrimSpace(text)
	if name == "" {
		return "", model.Invalid(field, "is required")
	}
	if !namePattern.MatchString(name) {
		return "", model.Invalid(field, "must be at most 100 letters, digits and underscores, with dots or hyphens only between them")
	}
	return name, nil
}

// ReservedWords begin Belfry's own addresses, so no owner can have one for a name.
var ReservedWords = []string{
	"admin", "api", "auth", "confirm", "favicon.ico", "healthz", "hooks", "live", "login", "logout",
	"manifest.webmanifest", "metrics", "notices", "notifications", "orgs", "password", "push", "push-worker.js",
	"repos", "reviews", "robots.txt", "settings", "setup", "static", "threads", "unsubscribe", "webhooks",
}

// ParseOwnerName is ParseName for an organization, whose name begins addresses.
func ParseOwnerName(field, text string) (string, error) {
	if slices.Contains(ReservedWords, Keyword(text)) {
		return "", model.Invalid(field, "%q is a word that Belfry's own addresses use; choose another", Keyword(text))
	}
	return ParseName(field, text)
}

// ParseEmail reads a mail address, and returns it without any display name.
func ParseEmail(field, text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", model.Invalid(field, "is required")
	}
	address, err := mail.ParseAddress(text)
	if err != nil || len(text) > 254 {
		return "", model.Invalid(field, "must be a mail address such as ann@example.com")
	}
	return address.Address, nil
}

// Choose finds text among the words that a field allows, in any letter case.
func Choose[T ~string](field, text string, allowed ...T) (T, error) {
	names := make([]string, len(allowed))
	for i, word := range allowed {
		if names[i] = string(word); strings.EqualFold(names[i], strings.TrimSpace(text)) {
			return word, nil
		}
	}
	return "", model.Invalid(field, "must be one of %s, not %.40q", strings.Join(names, ", "), text)
}

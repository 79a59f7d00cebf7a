package send

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Redacted stands where a credential was.
const Redacted = "REDACTED"

// RedactURL is u without what could be a credential: its user and password,
// the values of its query and, if asked, the last segment of its path.
func RedactURL(u *url.URL, pathIsSecret bool) string {
	shown, _ := splitURL(u, pathIsSecret)
	return shown
}

func splitURL(u *url.URL, pathIsSecret bool) (shown string, hidden []string) {
	safe := *u
	safe.Fragment = ""
	if u.User != nil {
		password, _ := u.User.Password()
		hidden = append(hidden, base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)), password, u.User.Username())
		safe.User = url.User(Redacted)
	}
	if u.RawQuery != "" {
		pairs := strings.Split(u.RawQuery, "&")
		for i, pair := range pairs {
			value := pair[strings.Index(pair, "=")+1:]
			pairs[i] = strings.TrimSuffix(pair, value) + Redacted
			plain, _ := url.QueryUnescape(value)
			hidden = append(hidden, value, plain)
		}
		safe.RawQuery = strings.Join(pairs, "&")
	}
	if before, secret, _ := CutPathSecret(u.Path); pathIsSecret && before != "" {
		hidden = append(hidden, secret)
		safe.Path, safe.RawPath = before+Redacted, ""
	}
	return safe.String(), hidden
}

// CutPathSecret splits a path around the segment that is a chat's secret. Before is empty if there is none.
func CutPathSecret(path string) (before, secret, after string) {
	// Discord takes Slack's format at its own address with /slack after the token.
	trimmed := strings.TrimSuffix(strings.TrimRight(path, "/"), "/slack")
	cut := strings.LastIndex(trimmed, "/") + 1
	return trimmed[:cut], trimmed[cut:], path[len(trimmed):]
}

// scrub removes secrets from a receiver's reply, since many receivers echo the request.
// It skips very short ones: they are unlikely to be passwords, and replacing them would garble the text.
func scrub(text string, secrets []string) string {
	for _, secret := range secrets {
		if len(secret) < 6 || len(secret) > len(text) {
			continue
		}
		text = strings.ReplaceAll(text, secret, Redacted)
		// The secret may also appear with its punctuation escaped. Compiling a pattern for that
		// is slow, so first check that the text has all of the secret's alphanumeric parts.
		if words := punctuation.Split(secret, -1); len(words) > 1 && containsAll(text, words) {
			text = escapedPattern(secret).ReplaceAllLiteralString(text, Redacted)
		}
	}
	return text
}

var punctuation = regexp.MustCompile(`[^[:alnum:]]`)

func containsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// escapedPattern matches a secret with its punctuation as it is, or escaped for JSON, HTML or a URL.
func escapedPattern(secret string) *regexp.Regexp {
	return regexp.MustCompile(punctuation.ReplaceAllStringFunc(secret, func(mark string) string {
		return `(?:(?:\\u[[:xdigit:]]{4})+|(?:%[[:xdigit:]]{2})+|&#?[[:alnum:]]+;|\\*` + regexp.QuoteMeta(strings.ToValidUTF8(mark, "\uFFFD")) + `)`
	}))
}

func redactHeaders(header, private http.Header) string {
	lines := make([]string, 0, len(header))
	for name, values := range header {
		switch {
		case private[name] != nil || strings.Contains(name, "Signature"):
			lines = append(lines, name+": "+Redacted)
		case len(values) > 0:
			lines = append(lines, name+": "+values[0])
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

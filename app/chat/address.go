package chat

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"belfry/app/model"
)

const maxFieldBytes = 2000

// checkFields trims what was typed, and makes the checks that are the same for every service.
func (s *Service) checkFields(to model.ChatAddress) (model.ChatAddress, error) {
	for _, part := range []struct {
		name  string
		value *string
	}{{"url", &to.URL}, {"token", &to.Token}, {"room", &to.Room}} {
		*part.value = strings.TrimSpace(*part.value)
		if err := s.checkField(part.name, *part.value); err != nil {
			return to, err
		}
	}
	to.Token = withoutPrefix(to.Token, "Bearer ")
	return to, nil
}

func (s *Service) checkField(name, value string) error {
	i := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name })
	switch {
	case value == "" && i >= 0 && !s.Fields[i].IsOptional:
		return model.Invalid(name, "is required")
	case value != "" && i < 0 && !s.UsesBot:
		return model.Invalid(name, "%s takes no %s", s.Label, name)
	case len(value) > maxFieldBytes:
		return model.Invalid(name, "is longer than the limit of %d characters", maxFieldBytes)
	case !utf8.ValidString(value) || strings.ContainsFunc(value, isHidden):
		return model.Invalid(name, "has a line break or an invisible character in it")
	}
	return nil
}

func isHidden(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }

// withoutPrefix drops a word that people copy along with a token, in any case.
func withoutPrefix(value, prefix string) string {
	if len(value) > len(prefix) && strings.EqualFold(value[:len(prefix)], prefix) {
		return strings.TrimSpace(value[len(prefix):])
	}
	return value
}

// headerSafe matches a token that can be sent in a header as it is.
var headerSafe = regexp.MustCompile(`^[!-~]+$`)

// parseURL reads a typed URL, and drops its fragment and any slash at the end of its path.
func parseURL(typed string) (*url.URL, error) {
	address, err := url.Parse(typed)
	if err != nil || !isWeb(address) || strings.Contains(typed, " ") {
		return nil, model.Invalid("url", "must be a web address that begins with https:// or http://")
	}
	address.Fragment, address.RawFragment = "", ""
	address.Path, address.RawPath = strings.TrimRight(address.Path, "/"), strings.TrimRight(address.RawPath, "/")
	return address, nil
}

func isWeb(address *url.URL) bool {
	return (address.Scheme == "https" || address.Scheme == "http") && address.Hostname() != ""
}

// baseURL reads the URL of a server, to which the paths of its API are added.
func baseURL(typed string) (string, error) {
	address, err := parseURL(typed)
	if err != nil {
		return "", err
	}
	if address.User != nil || address.RawQuery != "" || address.ForceQuery {
		return "", model.Invalid("url", "must be the server's address alone, with no password and no query")
	}
	return address.String(), nil
}

// webhookField is the form of a service whose whole address is one secret URL.
func webhookField(placeholder string) []Field {
	return []Field{{Name: "url", Label: "Webhook URL", Hint: "Anyone who has this URL can post there, so Belfry keeps it secret.", Placeholder: placeholder}}
}

// checkWebhook takes any host, since other servers and proxies speak the same formats.
func checkWebhook(to model.ChatAddress) (model.ChatAddress, error) {
	address, err := parseURL(to.URL)
	if err != nil {
		return model.ChatAddress{}, err
	}
	return model.ChatAddress{URL: address.String()}, nil
}

package input

import (
	"net/url"
	"strings"

	"belfry/app/model"
)

// ParseForgeURL reads the address of a forge's front page. Without a scheme it is https.
func ParseForgeURL(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", model.Invalid("url", "is required")
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(SafeLink(text))
	if err != nil || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", model.Invalid("url", "must be the address of the forge's front page, such as https://git.example.com")
	}
	u.Host = strings.ToLower(u.Host)
	return strings.TrimRight(u.String(), "/"), nil
}

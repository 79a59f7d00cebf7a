package input

import (
	"net/url"
	"strings"

	"belfry/app/model"
)

const maxLink = 2048 // characters

// SafeLink is an address that people will be given to click. It is empty unless the link is http or
// https and not too long. A bad link is not refused, since what it came with would be lost too.
func SafeLink(link string) string {
	u, err := url.Parse(strings.TrimSpace(link))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || len(link) > maxLink {
		return ""
	}
	return u.String()
}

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

// HostOf is an address's host without what may vary: letter case, "www." and a usual port.
func HostOf(u *url.URL) string {
	host := strings.TrimPrefix(strings.ToLower(u.Host), "www.")
	return strings.TrimSuffix(strings.TrimSuffix(host, ":443"), ":80")
}

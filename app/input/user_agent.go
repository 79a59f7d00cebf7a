package input

import (
	"cmp"
	"strings"
)

// BrowserLabel names a browser by its User-Agent, as in "Firefox on Linux".
func BrowserLabel(userAgent string) string {
	// Most browsers claim to be the others too, so the order matters.
	first := func(names ...[2]string) string {
		for _, name := range names {
			if strings.Contains(userAgent, name[0]) {
				return name[1]
			}
		}
		return ""
	}
	browser := cmp.Or(first([][2]string{{"Edg", "Edge"}, {"OPR/", "Opera"}, {"Firefox/", "Firefox"}, {"Chrome/", "Chrome"}, {"AppleWebKit/", "Safari"}}...), "a browser")
	system := first([][2]string{{"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Android", "Android"}, {"CrOS", "ChromeOS"}, {"Windows", "Windows"}, {"Macintosh", "macOS"}, {"Linux", "Linux"}}...)
	if system == "" {
		return browser
	}
	return browser + " on " + system
}

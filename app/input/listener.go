package input

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"belfry/app/model"
)

const maxMachineName = 255

// barePort matches an address that begins with its port, as in 3000/hook or :3000.
var barePort = regexp.MustCompile(`^:?([0-9]+(?:[/?].*)?)$`)

// ParseListenerURL reads the address that a listener forwards to. Without a scheme it is http, and without a host it is localhost.
func ParseListenerURL(field, text string) (*url.URL, error) {
	text = barePort.ReplaceAllString(strings.TrimSpace(text), "localhost:$1")
	if !strings.Contains(strings.SplitN(text, "?", 2)[0], "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, model.Invalid(field, "must be an http or https address, as in http://localhost:3000/hook")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, model.Invalid(field, "must have a port from 1 to 65535")
	}
	u.Host, u.Fragment, u.RawFragment = strings.ToLower(u.Host), "", ""
	return u, nil
}

// ParseMachine reads the name of the machine that a listener runs on.
func ParseMachine(field, text string) (string, error) {
	name := strings.ToLower(OneLine(text))
	if name == "" {
		return "", model.Invalid(field, "is required")
	}
	return name, atMost(field, name, maxMachineName)
}

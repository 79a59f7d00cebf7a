package input

import (
	"net/http"
	"strings"

	"belfry/app/model"
)

// ParseHeaderLines reads a "Name: value" from each line that is not empty. An error never quotes a line, which may be a credential.
func ParseHeaderLines(field, text string) (Headers, error) {
	headers := Headers{}
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		name, value, hasColon := strings.Cut(line, ":")
		if name = http.CanonicalHeaderKey(strings.TrimSpace(name)); !hasColon || name == "" {
			return nil, model.Invalid(field, "line %d must be a name, a colon and a value, such as X-Team: backend", i+1)
		}
		if _, isRepeated := headers[name]; isRepeated {
			return nil, model.Invalid(field, "%s is given twice", name)
		}
		headers[name] = strings.TrimSpace(value)
	}
	return headers, nil
}

// SplitEventNames reads a typed list of a forge's events. Spaces separate them too, except in a name such as GitLab's "Tag Push Hook".
func SplitEventNames(text string) (names []string) {
	for part := range strings.SplitSeq(text, ",") {
		if strings.HasSuffix(Keyword(part), " hook") {
			names = append(names, strings.TrimSpace(part))
		} else {
			names = append(names, strings.Fields(part)...)
		}
	}
	return names
}

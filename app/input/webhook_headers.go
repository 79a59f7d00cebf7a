package input

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"belfry/app/model"
)

// Receivers and their proxies refuse a request whose headers are much over 8 KiB.
const (
	maxHeaders     = 20
	maxHeaderBytes = 4096
)

// Headers are a webhook's extra headers: a value for each name.
type Headers map[string]string

// Names lists the names in order. It is never nil.
func (h Headers) Names() []string { return append([]string{}, slices.Sorted(maps.Keys(h))...) }

// ParseHeaders trims the names and values, and gives the names in HTTP's canonical form. An error never quotes a value.
func ParseHeaders(field string, given Headers) (Headers, error) {
	if len(given) > maxHeaders {
		return nil, model.Invalid(field, "there are %d; the limit is %d", len(given), maxHeaders)
	}
	headers, size := Headers{}, 0
	for _, typed := range given.Names() {
		name, value := http.CanonicalHeaderKey(strings.TrimSpace(typed)), strings.TrimSpace(given[typed])
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			return nil, model.Invalid(field, "%s is not a header's name; use letters, digits and hyphens", model.Quote(typed))
		case headers[name] != "":
			return nil, model.Invalid(field, "%s is given twice", name)
		case value == "":
			return nil, model.Invalid(field, "%s has no value", name)
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, model.Invalid(field, "the value of %s has a line break or another control character", name)
		}
		headers[name], size = value, size+len(name)+len(value)
	}
	if size > maxHeaderBytes {
		return nil, model.Invalid(field, "they have %d bytes together; the limit is %d", size, maxHeaderBytes)
	}
	return headers, nil
}

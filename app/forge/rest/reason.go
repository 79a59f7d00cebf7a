package rest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	maxRefusal = 8 << 10 // bytes that are read
	maxReason  = 500     // characters that are kept
)

// Quote makes a forge's words fit to be shown: on one line, of bounded length, and without the token.
func (c Client) Quote(words string) string {
	if c.Token != "" {
		words = strings.ReplaceAll(words, c.Token, "[token]")
	}
	return fmt.Sprintf("%.*s", maxReason, strings.Join(strings.Fields(words), " "))
}

// readReason finds the reason in the body of a refusal. It is empty if the body has none that can be read.
func readReason(body io.Reader) string {
	var refusal struct {
		Message     reasons `json:"message"`
		Errors      reasons `json:"errors"`
		Error       reasons `json:"error"`
		Description reasons `json:"error_description"`
		Scopes      reasons `json:"scope"` // those of which GitLab wants one
	}
	_ = json.NewDecoder(io.LimitReader(body, maxRefusal)).Decode(&refusal) // It still has its status.
	summary := cmp.Or(refusal.Message.String(), refusal.Description.String(), refusal.Error.String())
	switch details := refusal.Errors.String(); {
	case len(refusal.Scopes) > 0:
		return strings.TrimSuffix(summary, ".") + ": it needs the scope " + strings.Join(strings.Fields(refusal.Scopes.String()), " or ")
	case details == "":
		return summary
	case summary == "", summary == http.StatusText(http.StatusUnprocessableEntity), summary == "Validation Failed":
		return details
	default:
		return strings.TrimSuffix(summary, ".") + ": " + details
	}
}

// reasons are the sentences in a part of a refusal, which may be a string, a list or an object.
type reasons []string

func (r reasons) String() string { return strings.Join(r, "; ") }

// UnmarshalJSON takes any value, and keeps what it can word.
func (r *reasons) UnmarshalJSON(data []byte) error {
	var text string
	var list []reasons
	var fields map[string]reasons
	switch {
	case json.Unmarshal(data, &text) == nil && text != "":
		*r = reasons{text}
	case json.Unmarshal(data, &list) == nil:
		*r = slices.Concat(list...)
	case json.Unmarshal(data, &fields) == nil:
		*r = fieldReasons(fields)
	}
	return nil
}

// GitHub's codes for what is wrong with a field.
var fieldFaults = map[string]string{
	"missing": "does not exist", "missing_field": "is missing", "already_exists": "is taken", "unprocessable": "cannot be processed",
}

// fieldReasons words an object. GitHub's describes one fault, and GitLab's lists the faults of each field under its name.
func fieldReasons(fields map[string]reasons) (all reasons) {
	if message := fields["message"]; len(message) > 0 {
		return message
	}
	if code := fields["code"].String(); code != "" {
		return reasons{cmp.Or(fields["field"].String(), fields["resource"].String(), "it") + " " + cmp.Or(fieldFaults[code], "is invalid")}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		for _, fault := range fields[name] {
			if name != "base" && name != "error" { // These stand for the whole request.
				fault = name + " " + fault
			}
			all = append(all, fault)
		}
	}
	return all
}

//go:build e2e

package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"belfry/e2e/rig"
)

const jsonSchema = "/content/application~1json/schema"

var (
	number = regexp.MustCompile(`/\d+\b`)
	// The description states a limit on a page's size only in words.
	pageLimits = map[string]int{"/notifications": 50}
)

// faults names the exchange's operation, and lists the ways in which it departs from the description.
func (d *description) faults(e exchange) (name string, faults []string) {
	method, path := strings.ToLower(e.method), e.path()
	template, values := d.find(method, path)
	if template == "" {
		name = e.method + " " + number.ReplaceAllString(path, "/N")
		return name, []string{name + ": is not described"}
	}
	name = e.method + " " + template
	op, place := d.Paths[template][method], "#/paths/"+url.PathEscape(strings.ReplaceAll(template, "/", "~1"))+"/"+method
	if op.Deprecated {
		faults = append(faults, "is deprecated")
	}
	if size, _ := strconv.Atoi(e.url.Query().Get("per_page")); size > cmp.Or(pageLimits[template], 100) {
		faults = append(faults, "parameter per_page: is too large")
	}
	faults = slices.Concat(faults, d.parameterFaults(op, place, values, e.url.Query()), d.bodyFaults(op, place, e.body), d.answerFaults(op, place, e))
	if strings.HasSuffix(template, "/timeline") && e.status == 200 {
		faults = append(faults, d.timelineFaults(e.answer)...)
	}
	return name, prefixed(name+": ", faults)
}

func (d *description) parameterFaults(op *operation, place string, inPath map[string]string, query url.Values) (faults []string) {
	for i, listed := range op.Parameters {
		p, place := follow(listed, fmt.Sprint(place, "/parameters/", i), listed.Ref, d.Components.Parameters)
		given := []string{inPath[p.Name]}
		if p.In != "path" {
			given = query[p.Name]
			query.Del(p.Name)
		}
		if p.Required && len(given) == 0 {
			faults = append(faults, "parameter "+p.Name+": is missing")
		}
		for _, text := range given {
			if p.Schema.Type == "string" || !json.Valid([]byte(text)) {
				text = strconv.Quote(text)
			}
			faults = append(faults, prefixed("parameter "+p.Name, d.validate(place+"/schema", []byte(text)))...)
		}
	}
	for name := range query {
		faults = append(faults, "parameter "+name+": is not described")
	}
	return faults
}

func (d *description) bodyFaults(op *operation, place string, body []byte) []string {
	switch {
	case op.RequestBody == nil && len(body) > 0:
		return []string{"body: is not described"}
	case op.RequestBody == nil, len(body) == 0 && !op.RequestBody.Required:
		return nil
	default:
		return prefixed("body", d.validate(place+"/requestBody"+jsonSchema, body))
	}
}

func (d *description) answerFaults(op *operation, place string, e exchange) []string {
	status := strconv.Itoa(e.status)
	listed, isListed := op.Responses[status]
	answer, place := follow(listed, place+"/responses/"+status, listed.Ref, d.Components.Responses)
	switch {
	case e.status == http.StatusNotModified && e.isConditional && len(e.answer) == 0:
		return nil // GitHub's guide to conditional requests allows it for most calls, though the description lists it for few.
	case !isListed:
		return []string{"answer " + status + ": is not described"}
	case len(answer.Content) > 0:
		return prefixed("answer "+status, d.validate(place+jsonSchema, e.answer))
	case len(e.answer) > 0:
		return []string{"answer " + status + ": should have no body"}
	default:
		return nil
	}
}

// entrySchemas has the schema of each kind of entry in a timeline. The description
// offers them only as a choice, so an entry could pass by fitting that of another kind.
var entrySchemas = map[string]string{
	"commented": "timeline-comment-event", "reviewed": "timeline-reviewed-event", "committed": "timeline-committed-event",
	"assigned": "timeline-assigned-issue-event", "unassigned": "timeline-unassigned-issue-event",
	"labeled": "labeled-issue-event", "unlabeled": "unlabeled-issue-event", "review_dismissed": "review-dismissed-issue-event",
	"review_requested": "review-requested-issue-event", "review_request_removed": "review-request-removed-issue-event",
}

func (d *description) timelineFaults(answer []byte) (faults []string) {
	var entries []json.RawMessage
	rig.Must(d.t, json.Unmarshal(answer, &entries))
	for _, text := range entries {
		var entry struct{ Event string }
		rig.Must(d.t, json.Unmarshal(text, &entry))
		schema := cmp.Or(entrySchemas[entry.Event], "state-change-issue-event")
		faults = append(faults, prefixed("entry "+entry.Event, d.validate("#/components/schemas/"+schema, text))...)
	}
	return faults
}

// validate gives each fault as " /place/in/text: what is wrong".
func (d *description) validate(place string, text []byte) []string {
	schema, err := d.compiler.Compile("github.json" + place)
	rig.Must(d.t, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return []string{": is not JSON"}
	}
	if invalid, ok := schema.Validate(value).(*jsonschema.ValidationError); ok { //nolint:errorlint // Validate returns no other type.
		return causes(invalid)
	}
	return nil
}

// causes lists the faults at the ends of an error's tree. Of a choice of schemas it takes the one that fits best.
func causes(err *jsonschema.ValidationError) (faults []string) {
	var branches [][]string
	for _, cause := range err.Causes {
		branches = append(branches, causes(cause))
	}
	var place string
	if len(err.InstanceLocation) > 0 {
		place = " " + number.ReplaceAllString("/"+strings.Join(err.InstanceLocation, "/"), "/N")
	}
	switch fault := err.ErrorKind.(type) {
	case *kind.Required:
		return prefixed(place+": lacks ", fault.Missing)
	case *kind.AdditionalProperties:
		return prefixed(place+": has the unknown field ", fault.Properties)
	case *kind.AnyOf, *kind.OneOf:
		if len(branches) > 0 {
			return slices.MinFunc(branches, func(a, b []string) int { return len(a) - len(b) })
		}
	}
	if len(branches) > 0 {
		return slices.Concat(branches...)
	}
	return []string{place + ": " + err.BasicOutput().Error.String()}
}

func prefixed(prefix string, texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, prefix+text)
	}
	return all
}

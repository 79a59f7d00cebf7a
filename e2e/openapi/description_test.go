//go:build e2e

package openapi

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"belfry/e2e/rig"
)

// The descriptions of github.com, and of the oldest Enterprise Server in the package.
const dotCom, enterprise = "api.github.com", "ghes-3.17"

// description is one of GitHub's OpenAPI documents.
type description struct {
	Paths      map[string]map[string]*operation
	Components struct {
		Parameters map[string]parameter
		Responses  map[string]content
	}
	t        *testing.T
	compiler *jsonschema.Compiler
}

type operation struct {
	Parameters  []parameter
	RequestBody *content
	Responses   map[string]content
	Deprecated  bool
}

type parameter struct {
	Ref      string `json:"$ref"`
	Name, In string
	Required bool
	Schema   struct{ Type string }
}

// content is a request's body or an answer.
type content struct {
	Ref      string `json:"$ref"`
	Required bool
	Content  map[string]struct{}
}

func load(t *testing.T, name string) *description {
	text, err := os.ReadFile(filepath.Join(rig.NodeModules(t), "@octokit", "openapi", "generated", name+".json"))
	rig.Must(t, err)
	d := &description{t: t, compiler: jsonschema.NewCompiler()}
	rig.Must(t, json.Unmarshal(text, d))
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	rig.Must(t, err)
	d.compiler.DefaultDraft(jsonschema.Draft4)
	rig.Must(t, d.compiler.AddResource("github.json", asJSONSchema(document)))
	return d
}

// asJSONSchema spells out OpenAPI's "nullable". It also closes each object
// that lists its fields, since a field that GitHub does not have is the worst mistake to share.
func asJSONSchema(value any) any {
	switch node := value.(type) {
	case []any:
		for i, item := range node {
			node[i] = asJSONSchema(item)
		}
	case map[string]any:
		for key, member := range node {
			node[key] = asJSONSchema(member)
		}
		if fields, _ := node["properties"].(map[string]any); len(fields) > 0 && node["type"] == "object" && node["additionalProperties"] == nil {
			node["additionalProperties"] = false
		}
		if node["nullable"] == true {
			kind, hasKind := node["type"].(string)
			if !hasKind || node["anyOf"] != nil || node["oneOf"] != nil || node["allOf"] != nil {
				return map[string]any{"anyOf": []any{map[string]any{"type": "null"}, node}}
			}
			node["type"] = []any{kind, "null"}
			if choices, ok := node["enum"].([]any); ok && choices[len(choices)-1] != nil {
				node["enum"] = append(choices, nil)
			}
		}
	}
	return value
}

// find gives the template that a path fits best, and the values of its parameters.
func (d *description) find(method, escapedPath string) (template string, values map[string]string) {
	for candidate, operations := range d.Paths {
		found, fits := match(candidate, escapedPath)
		if fits && operations[method] != nil && (values == nil || len(found) < len(values)) {
			template, values = candidate, found
		}
	}
	return template, values
}

func match(template, escapedPath string) (values map[string]string, fits bool) {
	wanted, given := strings.Split(template, "/"), strings.Split(escapedPath, "/")
	if len(wanted) != len(given) {
		return nil, false
	}
	values = map[string]string{}
	for i, segment := range wanted {
		if strings.HasPrefix(segment, "{") && given[i] != "" {
			values[strings.Trim(segment, "{}")] = given[i]
		} else if segment != given[i] {
			return nil, false
		}
	}
	return values, true
}

// follow gives a part of the description and its place, also if the part only refers to one of the components.
func follow[T any](part T, place, ref string, components map[string]T) (T, string) {
	if ref == "" {
		return part, place
	}
	return components[path.Base(ref)], ref
}

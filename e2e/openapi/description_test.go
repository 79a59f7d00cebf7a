//go:build e2e

package openapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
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
	rig.Must(t, d.compiler.AddResource("github.json", asJSONSchema(document, fieldsThatBelfryReads(t))))
	return d
}

var jsonTag = regexp.MustCompile(`json:"(\w+)`)

// fieldsThatBelfryReads takes the names from the adapter's source, so that a new one counts at once.
func fieldsThatBelfryReads(t *testing.T) map[string]bool {
	forge := filepath.Join(rig.Root(t), "app", "forge")
	files, err := filepath.Glob(filepath.Join(forge, "github", "*.go"))
	rig.Must(t, err)
	names := map[string]bool{}
	for _, file := range append(files, filepath.Join(forge, "wire.go")) {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		source, err := os.ReadFile(file)
		rig.Must(t, err)
		for _, tag := range jsonTag.FindAllSubmatch(source, -1) {
			names[string(tag[1])] = true
		}
	}
	// Nearly every object has these two, and Belfry reads them only of a hook, a notification's subject and an alert's rule.
	delete(names, "url")
	delete(names, "description")
	return names
}

// asJSONSchema spells out OpenAPI's "nullable". It also closes each object that lists its fields, since a field that
// GitHub does not have is the worst mistake to share. Outside a request's body, only the needed fields stay required.
func asJSONSchema(value any, needed map[string]bool) any {
	switch node := value.(type) {
	case []any:
		for i, item := range node {
			node[i] = asJSONSchema(item, needed)
		}
	case map[string]any:
		for key, member := range node {
			if key == "requestBody" {
				node[key] = asJSONSchema(member, nil)
			} else {
				node[key] = asJSONSchema(member, needed)
			}
		}
		if needed != nil {
			requireOnly(node, needed)
		}
		if fields, _ := node["properties"].(map[string]any); len(fields) > 0 && node["type"] == "object" && node["additionalProperties"] == nil {
			node["additionalProperties"] = false
		}
		if node["nullable"] == true {
			return orNull(node)
		}
	}
	return value
}

func requireOnly(schema map[string]any, needed map[string]bool) {
	if required, ok := schema["required"].([]any); ok {
		required = slices.DeleteFunc(required, func(name any) bool { return !needed[fmt.Sprint(name)] })
		if schema["required"] = required; len(required) == 0 {
			delete(schema, "required")
		}
	}
	if choices, ok := schema["oneOf"].([]any); ok && schema["anyOf"] == nil {
		schema["anyOf"] = choices // The fields that told them apart may be gone.
		delete(schema, "oneOf")
	}
}

func orNull(schema map[string]any) map[string]any {
	kind, hasKind := schema["type"].(string)
	if !hasKind || schema["anyOf"] != nil || schema["oneOf"] != nil || schema["allOf"] != nil {
		return map[string]any{"anyOf": []any{schema, map[string]any{"type": "null"}}}
	}
	schema["type"] = []any{kind, "null"}
	if choices, ok := schema["enum"].([]any); ok && !slices.Contains(choices, nil) {
		schema["enum"] = append(choices, nil)
	}
	return schema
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

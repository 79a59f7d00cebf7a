package web_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"belfry/app/apptest"
)

// openAPI is the API's description. The walk of every route holds each request and answer against it.
type openAPI struct {
	Paths      map[string]openAPIPath
	Components struct{ Parameters map[string]openAPIParameter }
	compiler   *jsonschema.Compiler
}

type openAPIPath struct {
	Parameters []openAPIParameter
	Operations map[string]openAPIOperation `yaml:",inline"`
}

type openAPIParameter struct {
	Ref      string `yaml:"$ref"`
	Name, In string
}

type openAPIOperation struct {
	ID          string       `yaml:"operationId"`
	RequestBody *openAPIBody `yaml:"requestBody"`
	Responses   map[string]openAPIBody
}

type openAPIBody struct {
	Ref     string `yaml:"$ref"`
	Content map[string]any
}

func isDescribed(path string) bool {
	return strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/hooks/")
}

func loadOpenAPI(t *testing.T) *openAPI {
	spec, document := &openAPI{compiler: jsonschema.NewCompiler()}, map[string]any{}
	text, err := os.ReadFile("api/openapi.yaml")
	if err := errors.Join(err, yaml.Unmarshal(text, spec), yaml.Unmarshal(text, document)); err != nil {
		t.Fatal(err)
	}
	forbidUndescribed(document)
	spec.compiler.AssertFormat()
	if err := spec.compiler.AddResource("openapi.yaml", document); err != nil {
		t.Fatal(err)
	}
	return spec
}

// forbidUndescribed makes an error of any field that the description lacks.
// The served one allows them, so that a new field breaks no client.
func forbidUndescribed(node any) {
	object, _ := node.(map[string]any)
	for key, child := range object {
		forbidUndescribed(child)
		schema, _ := child.(map[string]any)
		if (key == "schema" || key == "items") && schema != nil {
			schema["unevaluatedProperties"] = false
		}
		if key == "properties" {
			for _, field := range schema {
				field.(map[string]any)["unevaluatedProperties"] = false
			}
		}
	}
}

var routeParameter, openAPITemplate = regexp.MustCompile(`:(\w+)`), regexp.MustCompile(`\{(\w+)\}`)

func (o *openAPI) check(row walkRow, answer apptest.Response) error {
	method, path, _ := row.parts()
	method, path = strings.ToLower(method), routeParameter.ReplaceAllString(path, "{$1}")
	operation, at := o.Paths[path].Operations[method], "#/paths/"+url.PathEscape(strings.ReplaceAll(path, "/", "~1"))+"/"+method
	status := strconv.Itoa(answer.Status)
	if answer.Status >= http.StatusBadRequest {
		status = "default"
	} else if row.body != nil {
		sent, err := json.Marshal(row.body)
		if err := errors.Join(err, o.validate(operation.RequestBody, at+"/requestBody", sent)); err != nil {
			return fmt.Errorf("the request: %w", err)
		}
	}
	response, ok := operation.Responses[status]
	if !ok {
		return fmt.Errorf("the status %s is not described", status)
	}
	contentType := answer.Header.Get("Content-Type")
	if answer.Status == http.StatusNoContent || response.Content[contentType] != nil && !strings.HasPrefix(contentType, "application/json") {
		return nil
	}
	return o.validate(&response, at+"/responses/"+status, []byte(answer.Body))
}

func (o *openAPI) validate(body *openAPIBody, at string, content []byte) error {
	if body != nil && body.Ref != "" {
		at = body.Ref
	}
	schema, err := o.compiler.Compile("openapi.yaml" + at + "/content/application~1json/schema")
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(content))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

func TestTheOpenAPIDescriptionHasExactlyTheRoutesThatAreServed(t *testing.T) {
	t.Parallel()
	app, spec := apptest.New(t, apptest.Empty()), loadOpenAPI(t)
	var described []string
	ids := map[string]bool{"": true}
	for path, item := range spec.Paths {
		for method, operation := range item.Operations {
			described = append(described, strings.ToUpper(method)+" "+openAPITemplate.ReplaceAllString(path, ":$1"))
			if ids[operation.ID] {
				t.Errorf("%s %s needs an operationId of its own", method, path)
			}
			ids[operation.ID] = true
		}
		var declared []string
		for _, parameter := range item.Parameters {
			if parameter.Ref != "" {
				parameter = spec.Components.Parameters[strings.TrimPrefix(parameter.Ref, "#/components/parameters/")]
			}
			declared = append(declared, "{"+parameter.Name+"}")
		}
		if !slices.Equal(declared, openAPITemplate.FindAllString(path, -1)) {
			t.Errorf("%s declares the parameters %v", path, declared)
		}
	}
	served := slices.DeleteFunc(servedRoutes(app), func(route string) bool { return !isDescribed(strings.Fields(route)[1]) })
	wantSameRoutes(t, served, described, "openapi.yaml")
	app.Stranger().Get("/api/openapi.yaml").Want(http.StatusOK, "openapi: 3.1")
}

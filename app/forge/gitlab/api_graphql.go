package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strconv"

	"belfry/app/forge/rest"
)

// variables are those of all of Belfry's queries.
type variables struct {
	Project string   `json:"project"`
	Tag     string   `json:"tag,omitzero"`
	IIDs    []string `json:"iids,omitzero"`
	After   string   `json:"after,omitzero"`
}

// queryProject asks the GraphQL API about one project. It is for what the REST API does not give.
func queryProject[T any](ctx context.Context, a *API, query string, with variables) (T, error) {
	request := struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{query, with}
	var answer struct {
		Data struct {
			Project T `json:"project"`
		} `json:"data"`
		Errors []struct {
			Message    string `json:"message"`
			Extensions struct {
				Code string `json:"code"`
			} `json:"extensions"`
		} `json:"errors"`
	}
	if _, err := a.graphQL.Do(ctx, http.MethodPost, "", request, &answer); err != nil || len(answer.Errors) == 0 {
		return answer.Data.Project, err
	}
	fault := rest.Broken
	if answer.Errors[0].Extensions.Code != "" { // The query does not fit this edition or version: "undefinedField".
		fault = rest.Inapplicable
	}
	return answer.Data.Project, &rest.Error{Fault: fault, Call: "POST /api/graphql", Detail: fmt.Sprintf("%.200s", answer.Errors[0].Message)}
}

// finalNumber is the id at the end of an address, or of a global id such as gid://gitlab/Release/7. It is zero if there is none.
func finalNumber(address string) int64 {
	number, _ := strconv.ParseInt(path.Base(address), 10, 64)
	return number
}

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
	IID     string   `json:"iid,omitzero"`
	IIDs    []string `json:"iids,omitzero"`
	After   string   `json:"after,omitzero"`
}

const graphCall = "POST /api/graphql"

type graphRequest struct {
	Query     string    `json:"query"`
	Variables variables `json:"variables"`
}

type graphError struct {
	Message    string `json:"message"`
	Extensions struct {
		Code string `json:"code"`
	} `json:"extensions"`
}

// isMisfit tells whether the query does not fit this edition or version, and so was not run: "undefinedField".
func (e graphError) isMisfit() bool { return e.Extensions.Code != "" }

// queryProject asks the GraphQL API about one project. It is for what the REST API does not give.
func queryProject[T any](ctx context.Context, a *API, query string, with variables) (T, error) {
	var answer struct {
		Data struct {
			Project T `json:"project"`
		} `json:"data"`
		Errors []graphError `json:"errors"`
	}
	if _, err := a.graphQL.Do(ctx, http.MethodPost, "", graphRequest{query, with}, &answer); err != nil || len(answer.Errors) == 0 {
		return answer.Data.Project, err
	}
	fault, reason := rest.Broken, a.graphQL.Quote(answer.Errors[0].Message)
	if answer.Errors[0].isMisfit() {
		fault = rest.Inapplicable
	}
	return answer.Data.Project, &rest.Error{Fault: fault, Call: graphCall, Detail: fmt.Sprintf("%.200s", reason), Reason: reason}
}

// finalNumber is the id at the end of an address, or of a global id such as gid://gitlab/Release/7. It is zero if there is none.
func finalNumber(address string) int64 {
	number, _ := strconv.ParseInt(path.Base(address), 10, 64)
	return number
}

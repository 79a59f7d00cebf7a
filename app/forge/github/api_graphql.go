package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// variables are those of all the queries. GraphQL's names need no tags to be read, as JSON ignores case.
type variables struct {
	Owner  string `json:"owner,omitzero"`
	Name   string `json:"name,omitzero"`
	Number int64  `json:"number,omitzero"`
	ID     string `json:"id,omitzero"`
	After  string `json:"after,omitzero"`
}

func variablesFor(repo forge.Repo, number int64) variables {
	owner, name, _ := strings.Cut(repo.FullName, "/")
	return variables{Owner: owner, Name: name, Number: number}
}

// connection is one page of a list.
type connection[T any] struct {
	Nodes    []T
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

const (
	pageInfo = `pageInfo { hasNextPage endCursor }`
	// maxPages stops a list whose pages never end.
	maxPages  = 1000
	graphCall = "POST /graphql"
)

// all adds to this page those that follow it.
func (c connection[T]) all(next func(after string) (connection[T], error)) ([]T, error) {
	nodes := c.Nodes
	for range maxPages {
		if !c.PageInfo.HasNextPage {
			return nodes, nil
		}
		var err error
		if c, err = next(c.PageInfo.EndCursor); err != nil {
			return nil, err
		}
		nodes = append(nodes, c.Nodes...)
	}
	return nil, rest.EndlessList(graphCall)
}

type graphError struct {
	Type       string
	Message    string
	Extensions struct{ Code string }
}

// query asks the GraphQL API, which answers 200 even when it fails. An answer with any error is not used.
func query[T any](ctx context.Context, client rest.Client, text string, with variables, data *T) error {
	client.Base = strings.TrimSuffix(client.Base, "/v3") // Enterprise Server has it at /api/graphql.
	request := struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{text, with}
	var answer struct {
		Data   *T
		Errors []graphError
	}
	switch header, err := client.Do(ctx, http.MethodPost, "/graphql", request, &answer); {
	case err != nil:
		return err
	case len(answer.Errors) > 0:
		return answer.Errors[0].asFault(header, client)
	case answer.Data == nil:
		return &rest.Error{Fault: rest.Garbled, Call: graphCall, Detail: "it has no data"}
	}
	*data = *answer.Data
	return nil
}

func (e graphError) asFault(header http.Header, client rest.Client) *rest.Error {
	fault := &rest.Error{Fault: rest.Broken, Call: graphCall, Detail: fmt.Sprintf("%.200s", client.Quote(e.Message))}
	switch {
	case e.Type == "NOT_FOUND":
		fault.Fault = rest.Missing
	case e.Type == "FORBIDDEN", e.Type == "INSUFFICIENT_SCOPES":
		fault.Fault = rest.Forbidden
	case strings.HasPrefix(e.Type, "RATE_LIMIT"):
		fault.Fault, fault.Wait = rest.RateLimited, rest.LimitWait(header)
	case e.Extensions.Code != "": // The query has a field that this server's schema lacks.
		fault.Fault = rest.Inapplicable
	}
	return fault
}

const authorFields = `author { __typename login ... on User { databaseId } ... on Bot { databaseId } ... on Mannequin { databaseId } }`

type author struct {
	Type       string `json:"__typename"`
	Login      string
	DatabaseID int64
}

// user gives a bot the login that it has everywhere but in GraphQL.
func (a author) user() user {
	if a.Type == "Bot" {
		a.Login = strings.TrimSuffix(a.Login, "[bot]") + "[bot]"
	}
	return user{ID: a.DatabaseID, Login: a.Login, Type: a.Type}
}

package github

import (
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const (
	discussionsQuery = `query Discussions($owner: String!, $name: String!, $after: String) {
	repository(owner: $owner, name: $name) {
		discussions(first: 100, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}) { nodes { number updatedAt } ` + pageInfo + ` }
	}
}`
	postFields      = `databaseId body url createdAt ` + authorFields
	repliesFields   = `nodes { ` + postFields + ` } ` + pageInfo
	discussionQuery = `query Discussion($owner: String!, $name: String!, $number: Int!, $after: String) {
	repository(owner: $owner, name: $name) { discussion(number: $number) {
		number title closed updatedAt ` + postFields + ` labels(first: 100) { nodes { name } }
		comments(first: 50, after: $after) { nodes { id deletedAt ` + postFields + ` replies(first: 100) { ` + repliesFields + ` } } ` + pageInfo + ` }
	} }
}`
	repliesQuery = `query Replies($id: ID!, $after: String) {
	node(id: $id) { ... on DiscussionComment { replies(first: 100, after: $after) { ` + repliesFields + ` } } }
}`
)

// post is a discussion's opening text, a comment or a reply.
type post struct {
	ID         string
	DatabaseID int64
	Body       string
	URL        string
	Author     author
	CreatedAt  forge.Time
	DeletedAt  forge.Time // A deleted comment stays in the list if it has replies.
	Replies    connection[post]
}

type graphDiscussion struct {
	post
	Number    int64
	Title     string
	Closed    bool
	UpdatedAt forge.Time
	Labels    connection[label]
	Comments  connection[post]
}

func (d graphDiscussion) thread() forge.Thread {
	described := discussion{issue: issue{
		Number: d.Number, Title: d.Title, Body: d.Body, HTMLURL: d.URL, User: d.Author.user(),
		Labels: d.Labels.Nodes, CreatedAt: d.CreatedAt, UpdatedAt: d.UpdatedAt,
	}}
	if d.Closed {
		described.State = "closed"
	}
	return described.thread()
}

func (a *API) discussions(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	if a.lacksDiscussions[repo.ID] {
		return nil, nil
	}
	readPage := func(after string) (connection[graphDiscussion], error) {
		var data struct {
			Repository struct{ Discussions connection[graphDiscussion] }
		}
		with := variablesFor(repo, 0)
		with.After = after
		err := query(ctx, a.client, discussionsQuery, with, &data)
		page := data.Repository.Discussions
		if old := slices.IndexFunc(page.Nodes, func(d graphDiscussion) bool { return d.UpdatedAt.Time < since }); old >= 0 {
			page.Nodes, page.PageInfo.HasNextPage = page.Nodes[:old], false
		}
		return page, err
	}
	first, err := readPage("")
	if err != nil {
		return nil, err
	}
	updated, err := first.all(readPage)
	if err != nil {
		return nil, err
	}
	return forge.Histories(forge.Map(updated, graphDiscussion.thread), since, func(thread forge.Thread) (*forge.History, error) {
		return a.discussionHistory(ctx, repo, thread.Number)
	})
}

func (a *API) discussionChanges(ctx context.Context, repo forge.Repo, number int64, since model.Time) ([]forge.Change, error) {
	history, err := a.discussionHistory(ctx, repo, number)
	if err != nil {
		return nil, err
	}
	return history.Since(since), nil
}

func (a *API) discussionHistory(ctx context.Context, repo forge.Repo, number int64) (*forge.History, error) {
	found, err := a.discussion(ctx, repo, number, "")
	if err != nil {
		return nil, err
	}
	comments, err := found.Comments.all(func(after string) (connection[post], error) {
		more, err := a.discussion(ctx, repo, number, after)
		return more.Comments, err
	})
	if err != nil {
		return nil, err
	}
	history := forge.NewHistory(repo, found.thread())
	for _, top := range comments {
		replies, err := a.replies(ctx, top)
		if err != nil {
			return nil, err
		}
		for _, p := range append([]post{top}, replies...) {
			if p.DeletedAt.Time == 0 {
				note := forge.WireComment{ID: p.DatabaseID, Body: p.Body, HTMLURL: p.URL}.Note()
				history.Add(forge.Change{Action: forge.Commented, Actor: p.Author.user().person(), At: p.CreatedAt.Time, Note: note})
			}
		}
	}
	return history, nil
}

// discussion reads a discussion with the page of its comments that follows a cursor.
func (a *API) discussion(ctx context.Context, repo forge.Repo, number int64, after string) (graphDiscussion, error) {
	var data struct {
		Repository struct{ Discussion graphDiscussion }
	}
	with := variablesFor(repo, number)
	with.After = after
	err := query(ctx, a.client, discussionQuery, with, &data)
	if err == nil && data.Repository.Discussion.Number == 0 {
		err = &rest.Error{Fault: rest.Garbled, Call: graphCall, Detail: "it has no discussion, and no error"}
	}
	return data.Repository.Discussion, err
}

func (a *API) replies(ctx context.Context, to post) ([]post, error) {
	return to.Replies.all(func(after string) (connection[post], error) {
		var data struct{ Node post }
		err := query(ctx, a.client, repliesQuery, variables{ID: to.ID, After: after}, &data)
		if rest.Is(err, rest.Missing) { // It is the comment that has gone, and not the discussion.
			return connection[post]{}, nil
		}
		return data.Node.Replies, err
	})
}

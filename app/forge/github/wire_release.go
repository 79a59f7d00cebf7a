package github

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/model"
)

type release struct {
	ID          int64      `json:"id"`
	TagName     string     `json:"tag_name"`
	Name        string     `json:"name"`
	Draft       bool       `json:"draft"`
	HTMLURL     string     `json:"html_url"`
	Author      user       `json:"author"`
	CreatedAt   forge.Time `json:"created_at"`
	PublishedAt forge.Time `json:"published_at"`
}

func (r release) thread() forge.Thread {
	thread := forge.Thread{
		Kind: model.Release, Number: r.ID, Ref: r.TagName, Title: cmp.Or(r.Name, r.TagName),
		State: model.Published, IsDraft: r.Draft, URL: r.HTMLURL, Author: r.Author.person(),
		CreatedAt: r.CreatedAt.Time, UpdatedAt: cmp.Or(r.PublishedAt.Time, r.CreatedAt.Time),
	}
	if r.Draft {
		thread.State = model.Open
	}
	return thread
}

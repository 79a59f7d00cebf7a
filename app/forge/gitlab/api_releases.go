package gitlab

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// A release's number is the id that its webhook gives, and the REST API leaves that out.
const releaseQuery = `query($project: ID!, $tag: String!) { project(fullPath: $project) { release(tagName: $tag) { id } } }`

// latestReleases is the most that one catch-up brings.
const latestReleases = 20

type listedRelease struct {
	Tag       string     `json:"tag_name"`
	Name      string     `json:"name"`
	Author    user       `json:"author"`
	CreatedAt forge.Time `json:"created_at"`
	Links     struct {
		Self string `json:"self"`
	} `json:"_links"`
}

func (a *API) releases(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	listed, err := firstPage[listedRelease](ctx, a, rest.Path("/projects/%d/releases?order_by=created_at&sort=desc", repo.ID), latestReleases)
	if err != nil {
		return nil, err
	}
	var changes []forge.Change
	for _, r := range slices.Backward(listed) {
		if r.CreatedAt.Time < since || r.Tag == "" { // A token that may not read the code is told no tag.
			continue
		}
		found, err := queryProject[struct {
			Release struct {
				ID string `json:"id"`
			} `json:"release"`
		}](ctx, a, releaseQuery, variables{Project: repo.FullName, Tag: r.Tag})
		if err != nil {
			return nil, err
		}
		if id := finalNumber(found.Release.ID); id != 0 {
			changes = append(changes, forge.Change{Action: forge.Opened, Repo: repo, Actor: r.Author.person(), Thread: forge.Thread{
				Kind: model.Release, Number: id, Ref: r.Tag, Title: cmp.Or(r.Name, r.Tag), State: model.Published,
				URL: r.Links.Self, Author: r.Author.person(), CreatedAt: wholeSecond(r.CreatedAt), UpdatedAt: wholeSecond(r.CreatedAt),
			}})
		}
	}
	return changes, nil
}

package github

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

var lastPage = regexp.MustCompile(`[?&]page=(\d+)[^>]*>\s*;\s*rel="last"`)

func (a *API) commitComments(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	commits, err := a.commentedCommits(ctx, repo, since)
	if err != nil {
		return nil, err
	}
	var changes []forge.Change
	for _, sha := range commits {
		found, err := a.commitChanges(ctx, repo, sha, since)
		if unlessUnavailable(err) != nil {
			return nil, err
		}
		changes = append(changes, found...)
	}
	return changes, nil
}

// commentedCommits lists the commits that have new comments. GitHub lists comments
// oldest first and has no filter for them, so the pages are read from the last one back.
func (a *API) commentedCommits(ctx context.Context, repo forge.Repo, since model.Time) ([]string, error) {
	path := repoPath(repo) + "/comments?per_page=100"
	var comments []comment
	header, err := a.client.Do(ctx, http.MethodGet, path, nil, &comments)
	if err != nil {
		return nil, err
	}
	var last int
	if match := lastPage.FindStringSubmatch(header.Get("Link")); match != nil {
		last, _ = strconv.Atoi(match[1])
	}
	for number := last; number > max(1, last-maxPages); number-- {
		page, err := rest.Get[[]comment](ctx, a.client, path+"&page="+strconv.Itoa(number))
		if err != nil {
			return nil, err
		}
		if comments = append(comments, page...); len(page) > 0 && page[0].CreatedAt.Time < since {
			break
		}
	}
	var commits []string
	for _, c := range comments {
		if commitThread(c).UpdatedAt >= since && model.CommitNumber(c.CommitID) != 0 && !slices.Contains(commits, c.CommitID) {
			commits = append(commits, c.CommitID)
		}
	}
	return commits, nil
}

// commit reads a commit from the list, which unlike the commit's own address has no diff. If that fails, it has only its hash.
func (a *API) commit(ctx context.Context, repo forge.Repo, sha string) (commit, error) {
	commits, err := rest.Get[[]commit](ctx, a.client, repoPath(repo)+rest.Path("/commits?sha=%s&per_page=1", sha))
	return append(commits, commit{SHA: sha})[0], err
}

func (a *API) commitChanges(ctx context.Context, repo forge.Repo, sha string, since model.Time) ([]forge.Change, error) {
	found, err := a.commit(ctx, repo, sha)
	if unlessUnavailable(err) != nil { // The token may be able to read the comments and not the commit.
		return nil, err
	}
	comments, err := listAll[comment](ctx, a.client, repoPath(repo)+rest.Path("/commits/%s/comments", found.SHA))
	if err != nil {
		return nil, err
	}
	thread := commitThread(append(comments, comment{CommitID: found.SHA, WireComment: forge.WireComment{HTMLURL: found.HTMLURL}})[0])
	thread.Title, thread.Author = forge.CommitTitle(found.Commit.Message), found.Author.person()
	for _, c := range comments {
		thread.UpdatedAt = max(thread.UpdatedAt, commitThread(c).UpdatedAt)
	}
	history := forge.NewHistory(repo, thread)
	for _, c := range comments {
		history.Add(forge.Change{Action: forge.Commented, Actor: c.User.person(), At: c.CreatedAt.Time, Note: c.Note()})
	}
	return history.Since(since), nil
}

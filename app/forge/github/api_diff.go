package github

import (
	"context"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// mostListed is where GitHub ends a pull request's list of files, with no sign that there are more.
const mostListed = 3000

// Diff implements forge.API.
func (a *API) Diff(ctx context.Context, repo forge.Repo, known forge.Thread) (forge.Diff, error) {
	return forge.ReadDiff(ctx, a.client, pullPath(repo, known.Number), known, pull.thread, func(current forge.Thread) (model.ChangedFiles, error) {
		return a.files(ctx, repo, current, model.MaxPaths)
	})
}

// files lists at most so many. GitHub sends each file with its patch, which is dropped as it is read.
func (a *API) files(ctx context.Context, repo forge.Repo, pull forge.Thread, most int) (model.ChangedFiles, error) {
	var files []model.ChangedFile
	path, counted := pullPath(repo, pull.Number)+"/files", int(pull.Size.Files)
	err := rest.Walk(ctx, a.client, path+"?per_page=100", func(page rest.Items[forge.WireFile]) bool {
		files = append(files, model.Map(page, forge.WireFile.File)...)
		return len(files) < most || len(files) == most && counted <= most // The count spares the page that would show that there are more.
	})
	if err != nil {
		return model.ChangedFiles{}, err
	}
	if len(files) == 0 && counted > 0 {
		return model.ChangedFiles{}, forge.DiffUnready(path)
	}
	return forge.FirstFiles(files, most, counted > len(files) || len(files) == mostListed && counted != mostListed, pull.URL+"/files"), nil
}

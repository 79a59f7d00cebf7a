package gitea

import (
	"context"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// Diff implements forge.API.
func (a *API) Diff(ctx context.Context, repo forge.Repo, known forge.Thread) (forge.Diff, error) {
	return forge.ReadDiff(ctx, a.client, pullPath(repo, known.Number), known, pull.thread, func(current forge.Thread) (model.ChangedFiles, error) {
		return a.files(ctx, repo, current, model.MaxPaths)
	})
}

type listedFile struct {
	forge.WireFile
	ContentsURL string `json:"contents_url"`
}

// isOf tells whether the file was listed for a head, as far as its address says.
func (f listedFile) isOf(head string) bool {
	_, commit, isNamed := strings.Cut(f.ContentsURL, "?ref=")
	return !isNamed || commit == head
}

// files lists at most so many. Gitea lists them all: MAX_GIT_DIFF_FILES limits only its pages.
func (a *API) files(ctx context.Context, repo forge.Repo, pull forge.Thread, most int) (model.ChangedFiles, error) {
	var files []listedFile
	path := pullPath(repo, pull.Number) + "/files"
	err := readPages(ctx, a.client, path, func(page []listedFile) (int, bool) {
		files = append(files, page...)
		return len(page), len(files) <= most
	})
	if err != nil {
		return model.ChangedFiles{}, err
	}
	// The head is that of the branch, and the files are those of a ref that follows it in the background while the pull request is open.
	isEarlier := len(files) == 0 && pull.Size.Files > 0 || slices.ContainsFunc(files, func(f listedFile) bool { return !f.isOf(pull.HeadSHA) })
	if isEarlier && pull.State == model.Open {
		return model.ChangedFiles{}, forge.DiffUnready(path)
	}
	return forge.FirstFiles(model.Map(files, listedFile.File), most, false, pull.URL+"/files"), nil
}

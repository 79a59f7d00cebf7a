package gitlab

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// diffedMerge is a merge request with what GitLab says of its diff, which it prepares in the background.
type diffedMerge struct {
	listedThread
	Refs struct {
		HeadSHA string `json:"head_sha"`
	} `json:"diff_refs"`
	// Count ends in "+" if the diff has passed a limit of files, lines or bytes, and GitLab has kept only its start.
	Count string `json:"changes_count"`
}

type listedDiff struct {
	OldPath   string `json:"old_path"`
	NewPath   string `json:"new_path"`
	IsNew     bool   `json:"new_file"`
	IsRenamed bool   `json:"renamed_file"`
	IsDeleted bool   `json:"deleted_file"`
}

func (d listedDiff) file() model.ChangedFile {
	file := model.ChangedFile{Path: d.NewPath, Change: model.FileModified}
	switch {
	case d.IsNew:
		file.Change = model.FileAdded
	case d.IsDeleted:
		file.Change = model.FileDeleted
	case d.IsRenamed:
		file.Change, file.OldPath = model.FileRenamed, d.OldPath
	}
	return file
}

// Diff implements forge.API.
func (a *API) Diff(ctx context.Context, repo forge.Repo, known forge.Thread) (forge.Diff, error) {
	return a.diff(ctx, repo, known, model.MaxPaths)
}

// diff lists at most so many files. A page holds up to 30, and some versions fail when they are asked for more.
func (a *API) diff(ctx context.Context, repo forge.Repo, known forge.Thread, most int) (forge.Diff, error) {
	var merge diffedMerge
	path := threadPath(repo, model.Pull, known.Number)
	header, err := a.client.Do(ctx, http.MethodGet, path, nil, &merge)
	if err != nil {
		return forge.Diff{}, err
	}
	pull := merge.thread(model.Pull)
	if merge.Refs.HeadSHA == "" || merge.Refs.HeadSHA != pull.HeadSHA || forge.IsBehind(pull, known) {
		return forge.Diff{}, forge.DiffUnready(path)
	}
	number, isOverflowing := strings.CutSuffix(merge.Count, "+")
	counted, _ := strconv.Atoi(number) // A merge request without commits has no count.
	var files []model.ChangedFile
	err = rest.Walk(ctx, a.client, path+"/diffs?per_page=30", func(page rest.Items[listedDiff]) bool {
		files = append(files, model.Map(page, listedDiff.file)...)
		return len(files) < most
	})
	if err != nil {
		return forge.Diff{}, err
	}
	if len(files) == 0 && counted > 0 {
		return forge.Diff{}, forge.DiffUnready(path)
	}
	if err := a.countLines(ctx, repo, pull, files); rest.Halts(err) { // The paths are of use without their lines.
		return forge.Diff{}, err
	}
	return forge.Diff{
		ChangedFiles: forge.FirstFiles(files, most, isOverflowing || counted > len(files), pull.URL+"/diffs"),
		HeadSHA:      pull.HeadSHA, BaseBranch: pull.BaseBranch, QuotaWait: rest.QuotaWait(header),
	}, nil
}

const statsQuery = `query($project: ID!, $iid: String!) { project(fullPath: $project) {
	mergeRequest(iid: $iid) { diffStats { path additions deletions } }
} }`

type fileStats struct {
	Path      string `json:"path"`
	Additions int64  `json:"additions"`
	Deletions int64  `json:"deletions"`
}

// countLines fills in the files' numbers of lines. The REST API has none, and leaves out the patches of large files.
func (a *API) countLines(ctx context.Context, repo forge.Repo, pull forge.Thread, files []model.ChangedFile) error {
	answer, err := queryProject[struct {
		Merge struct {
			Stats []fileStats `json:"diffStats"`
		} `json:"mergeRequest"`
	}](ctx, a, statsQuery, mergeVariables(repo, pull))
	byPath := map[string]fileStats{}
	for _, stats := range answer.Merge.Stats {
		byPath[stats.Path] = stats
	}
	for i, file := range files {
		files[i].Additions, files[i].Deletions = byPath[file.Path].Additions, byPath[file.Path].Deletions
	}
	return err
}

package forge

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Diff is the files that a pull request changes, up to model.MaxPaths.
type Diff struct {
	model.ChangedFiles
	// The head and the base that the files are listed for. They are newer than those asked for, if the pull request has changed since.
	HeadSHA, BaseBranch string
	// QuotaWait is how long the token should be left to urgent work, by rest.QuotaWait.
	QuotaWait time.Duration
}

// ReadDiff is API.Diff for GitHub and Gitea. It reads the pull request at path, and has list read the files of that as it is now.
func ReadDiff[Pull any](ctx context.Context, client rest.Client, path string, known Thread, describe func(Pull) Thread, list func(Thread) (model.ChangedFiles, error)) (Diff, error) {
	var answer Pull
	header, err := client.Do(ctx, http.MethodGet, path, nil, &answer)
	if err != nil {
		return Diff{}, err
	}
	pull := describe(answer)
	if IsBehind(pull, known) {
		return Diff{}, DiffUnready(path)
	}
	files, err := list(pull)
	return Diff{ChangedFiles: files, HeadSHA: pull.HeadSHA, BaseBranch: pull.BaseBranch, QuotaWait: rest.QuotaWait(header)}, err
}

// FirstFiles keeps at most so many of the files that were read. Url is the page with the diff.
func FirstFiles(files []model.ChangedFile, most int, hasMore bool, url string) model.ChangedFiles {
	kept := min(len(files), most)
	return model.ChangedFiles{Files: files[:kept], HasMore: hasMore || kept < len(files), URL: url}
}

// IsBehind tells whether a forge describes a pull request with an earlier head or base than the known one.
func IsBehind(described, known Thread) bool {
	isSame := described.HeadSHA == cmp.Or(known.HeadSHA, described.HeadSHA) && described.BaseBranch == cmp.Or(known.BaseBranch, described.BaseBranch)
	return !isSame && described.UpdatedAt <= known.UpdatedAt
}

// DiffUnready is the error for a list at path that is not yet that of the pull request's head.
func DiffUnready(path string) error {
	return rest.Refuse(rest.Unready, "GET "+path, "it is still working out what the latest commit changes")
}

package local

import (
	"math"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
)

// Facts describe a thread, and cause no event. What is nil stays as it is. All but the labels are only for a pull request.
type Facts struct {
	Labels    *[]string // all of them
	Base      *string
	Head      *string
	Additions *int64
	Deletions *int64
	Files     *int64
	Paths     *[]string // all that it changes
}

func (f Facts) applyTo(thread model.Thread) (_ model.Thread, err error) {
	if f.Labels != nil {
		if thread.Labels, err = input.ParseLabels("labels", *f.Labels); err != nil {
			return thread, err
		}
	}
	if thread.Kind != model.Pull {
		return thread, nil
	}
	if f.Paths != nil {
		paths, err := input.ParsePaths("paths", *f.Paths)
		if err != nil {
			return thread, err
		}
		thread.Size.Files = int64(len(paths.List()))
	}
	for _, err := range []error{
		setBranch(&thread.BaseBranch, "base", f.Base),
		setBranch(&thread.HeadBranch, "head", f.Head),
		setCount(&thread.Size.Additions, "additions", f.Additions),
		setCount(&thread.Size.Deletions, "deletions", f.Deletions),
		setCount(&thread.Size.Files, "changed_files", f.Files),
	} {
		if err != nil {
			return thread, err
		}
	}
	return thread, nil
}

// savePaths stores a pull request's paths, if they are given, and tells whether they differ from those that it had.
func (a action) savePaths(thread model.Thread, f Facts) (areNew bool, err error) {
	if f.Paths == nil || thread.Kind != model.Pull {
		return false, nil
	}
	paths, err := input.ParsePaths("paths", *f.Paths)
	if err != nil {
		return false, err
	}
	old, err := a.tx.PathsOf(a.ctx, thread)
	if err == nil {
		err = a.tx.SavePaths(a.ctx, thread, paths)
	}
	return paths != old, model.Wrap(err, "store the paths of thread %d", thread.ID)
}

// setBranch takes empty text to mean that the branch is not known.
func setBranch(branch *string, field string, typed *string) (err error) {
	switch {
	case typed == nil:
	case strings.TrimSpace(*typed) == "":
		*branch = ""
	default:
		*branch, err = input.ParseBranch(field, *typed)
	}
	return err
}

func setCount(count *int64, field string, typed *int64) error {
	switch {
	case typed == nil:
	case *typed < 0 || *typed > math.MaxInt32:
		return model.Invalid(field, "must be a number from 0 to %d", math.MaxInt32)
	default:
		*count = *typed
	}
	return nil
}

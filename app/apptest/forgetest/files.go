package forgetest

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"belfry/app/model"
)

// SetFiles sets the files that the pull request changes, and so its size, without a word. Until then it has one for each
// commit: file-1.go, file-2.go and so on, each modified, with ten lines added and two deleted.
func (t *Thread) SetFiles(files ...model.ChangedFile) *Thread {
	defer t.repo.org.f.lock()()
	t.files = files
	return t
}

// OpenPullChanging is OpenPull for a pull request that modifies the files at these paths.
func (r *Repo) OpenPullChanging(author, title string, paths ...string) *Thread {
	return r.open(&Thread{repo: r, isPull: true, title: title, nextFiles: Modified(paths...)}, author, "")
}

// PushChanging is Push for a commit after which the pull request modifies the files at these paths, and no others.
func (t *Thread) PushChanging(actor string, paths ...string) *Thread {
	return t.PushFiles(actor, Modified(paths...)...)
}

// PushFiles is Push for a commit after which the pull request changes these files, and no others.
func (t *Thread) PushFiles(actor string, files ...model.ChangedFile) *Thread {
	unlock := t.repo.org.f.lock()
	t.nextFiles = files
	unlock()
	return t.Push(actor, "Change other files")
}

// Modified makes up a file at each path, with ten lines added and two deleted.
func Modified(paths ...string) []model.ChangedFile {
	return model.Map(paths, func(path string) model.ChangedFile {
		return model.ChangedFile{Path: path, Change: model.FileModified, Additions: 10, Deletions: 2}
	})
}

// Renamed makes up a file that is moved.
func Renamed(from, to string) model.ChangedFile {
	return model.ChangedFile{Path: to, OldPath: from, Change: model.FileRenamed}
}

// commitFiles sets the files for a new commit.
func (t *Thread) commitFiles() {
	if t.nextFiles == nil {
		t.nextFiles = append(slices.Clip(t.files), numberedFile(len(t.files)+1))
	}
	t.files, t.nextFiles = t.nextFiles, nil
}

// diff is the files that the forge has worked out for a head.
type diff struct {
	sha   string
	files []model.ChangedFile
}

// HoldDiffs stops the forge's work in the background until ReleaseDiffs. A pull request keeps the list of files that it has, and a new one has none.
func (f *Forge) HoldDiffs() {
	defer f.lock()()
	f.heldDiffs = map[*Thread]diff{}
	for _, t := range f.shownThreads(func(t *Thread) bool { return t.isPull }) {
		f.heldDiffs[t] = diff{t.head.SHA, t.files}
	}
}

// ReleaseDiffs ends HoldDiffs.
func (f *Forge) ReleaseDiffs() {
	defer f.lock()()
	f.heldDiffs = nil
}

// diff ends at the forge's limit: 3,000 files on GitHub, and on GitLab the 1,000 that it keeps by default.
func (t *Thread) diff() (d diff, isCut bool) {
	f := t.repo.org.f
	if d = (diff{t.head.SHA, t.files}); f.heldDiffs != nil {
		d = f.heldDiffs[t]
	}
	if most := map[model.ForgeKind]int{model.GitHub: 3000, model.GitLab: 1000}[f.Kind]; most > 0 && len(d.files) > most {
		return diff{d.sha, d.files[:most]}, true
	}
	return d, false
}

// ManyFiles makes up so many files for SetFiles, named as a pull request's own are.
func ManyFiles(count int) (files []model.ChangedFile) {
	for i := range count {
		files = append(files, numberedFile(i+1))
	}
	return files
}

func numberedFile(n int) model.ChangedFile {
	return Modified(fmt.Sprintf("file-%d.go", n))[0]
}

func (t *Thread) size() model.Size {
	size := model.Size{Files: int64(len(t.files))}
	for _, file := range t.files {
		size.Additions += file.Additions
		size.Deletions += file.Deletions
	}
	return size
}

// listedFiles has the shape of GitHub and Gitea. Statuses has the forge's word for a change, where that is not Belfry's.
func (t *Thread) listedFiles(statuses map[model.FileChange]string) []object {
	d, _ := t.diff()
	return each(d.files, func(file model.ChangedFile) object {
		change := cmp.Or(file.Change, model.FileModified)
		listed := object{
			"filename": file.Path, "status": cmp.Or(statuses[change], string(change)),
			"additions": file.Additions, "deletions": file.Deletions, "changes": file.Additions + file.Deletions,
			"contents_url": t.repo.url() + "/contents/" + url.PathEscape(file.Path) + "?ref=" + d.sha,
		}
		if file.OldPath != "" {
			listed["previous_filename"] = file.OldPath
		}
		return listed
	})
}

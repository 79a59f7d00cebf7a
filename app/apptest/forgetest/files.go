package forgetest

import (
	"cmp"
	"fmt"

	"belfry/app/model"
)

// SetFiles sets the files that the pull request changes, and so its size, without a word. Until then it has one for each
// commit: file-1.go, file-2.go and so on, each modified, with ten lines added and two deleted. GitLab does not tell their Change.
func (t *Thread) SetFiles(files ...model.ChangedFile) *Thread {
	defer t.repo.org.f.lock()()
	t.files = files
	return t
}

// ManyFiles makes up so many files for SetFiles, named as a pull request's own are.
func ManyFiles(count int) (files []model.ChangedFile) {
	for i := range count {
		files = append(files, numberedFile(i+1))
	}
	return files
}

func numberedFile(n int) model.ChangedFile {
	return model.ChangedFile{Path: fmt.Sprintf("file-%d.go", n), Change: model.FileModified, Additions: 10, Deletions: 2}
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
	return each(t.files, func(file model.ChangedFile) object {
		change := cmp.Or(file.Change, model.FileModified)
		return object{
			"filename": file.Path, "status": cmp.Or(statuses[change], string(change)),
			"additions": file.Additions, "deletions": file.Deletions, "changes": file.Additions + file.Deletions,
		}
	})
}

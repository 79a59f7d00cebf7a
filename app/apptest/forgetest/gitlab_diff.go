package forgetest

import (
	"cmp"
	"net/http"
	"strconv"

	"belfry/app/model"
)

func (g gitLab) diffRoutes() {
	handle(g.Forge, gitLabProject+"/merge_requests/{n}/diffs", g.findPull, func(r *http.Request, t *Thread) any {
		if askedSize(r, "per_page", 20, 100) > 30 { // Some versions fail, and the others send 30.
			return ServerError
		}
		d, _ := t.diff()
		return each(d.files, func(file model.ChangedFile) object {
			return object{
				"old_path": cmp.Or(file.OldPath, file.Path), "new_path": file.Path, "diff": "@@ -1 +1 @@\n-before\n+after",
				"new_file": file.Change == model.FileAdded, "renamed_file": file.Change == model.FileRenamed, "deleted_file": file.Change == model.FileDeleted,
			}
		})
	})
}

// diffFacts are in the description of one merge request, and not in a list. They are null until its first diff is prepared.
func (gitLab) diffFacts(t *Thread) object {
	if !t.isPull {
		return nil
	}
	d, isCut := t.diff()
	if d.sha == "" {
		return object{"diff_refs": nil, "changes_count": nil}
	}
	return object{"diff_refs": object{"head_sha": d.sha}, "changes_count": strconv.Itoa(len(d.files)) + map[bool]string{true: "+"}[isCut]}
}

func (gitLab) diffStats(t *Thread) object {
	return object{"diffStats": each(t.files, func(file model.ChangedFile) object {
		return object{"path": file.Path, "additions": file.Additions, "deletions": file.Deletions}
	})}
}

package gitlab

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// An issue's moved_to_id can be looked up only by an instance's administrator, so the system notes
// say where it went. GitLab hides such a note from whoever cannot read the other issue.
var moveNote = regexp.MustCompile(`^moved (to|from) ([\w./-]+)#(\d+)$`)

// maxMoves is how often an issue is followed to yet another project.
const maxMoves = 5

// move is the other end of an issue's move.
type move struct {
	note    listedNote
	project string
	number  int64
}

// lastMove finds the latest move "to" or "from" another project. Earlier notes came along with the issue.
func lastMove(repo forge.Repo, notes []listedNote, direction string) (m move, isFound bool) {
	for _, note := range slices.Backward(notes) {
		match := moveNote.FindStringSubmatch(note.Body)
		if !note.System || match == nil || match[1] != direction {
			continue
		}
		m = move{note: note, project: match[2], number: finalNumber(match[3])}
		if !strings.Contains(m.project, "/") { // It is in the same group.
			m.project = path.Dir(repo.FullName) + "/" + m.project
		}
		return m, true
	}
	return m, false
}

func (m move) change(from forge.Origin, to forge.Repo, thread forge.Thread) []forge.Change {
	return []forge.Change{{Action: forge.Moved, From: from, Repo: to, Thread: thread, Actor: m.note.Author.person(), At: m.note.CreatedAt.Time}}
}

// arrival gives Moved for an issue that has come from another project since a time.
func (a *API) arrival(ctx context.Context, repo forge.Repo, thread forge.Thread, notes []listedNote, since model.Time) ([]forge.Change, error) {
	m, isFound := lastMove(repo, notes, "from")
	if !isFound || m.note.CreatedAt.Time < since {
		return nil, nil
	}
	from, err := a.RepoNamed(ctx, m.project)
	if err != nil {
		return nil, rest.UnlessUnavailable(err)
	}
	return m.change(forge.Origin{RepoID: from.ID, Number: m.number}, repo, thread), nil
}

// departure gives Moved for the closed issue that a move leaves behind. If the
// token cannot see where it went, the issue is closed without an announcement.
func (a *API) departure(ctx context.Context, repo forge.Repo, thread forge.Thread, notes []listedNote) ([]forge.Change, error) {
	moved, err := a.followMoves(ctx, forge.Origin{RepoID: repo.ID, Number: thread.Number}, repo, notes)
	if rest.UnlessUnavailable(err) != nil || moved != nil {
		return moved, err
	}
	return []forge.Change{{Action: forge.Seen, Repo: repo, Thread: thread}}, nil
}

func (a *API) followMoves(ctx context.Context, from forge.Origin, repo forge.Repo, notes []listedNote) (moved []forge.Change, err error) {
	for range maxMoves {
		m, isFound := lastMove(repo, notes, "to")
		if !isFound {
			break
		}
		if repo, err = a.RepoNamed(ctx, m.project); err != nil {
			return nil, err
		}
		issue, err := rest.Get[listedThread](ctx, a.client, threadPath(repo, model.Issue, m.number))
		if err != nil {
			return nil, err
		}
		if moved = m.change(from, repo, issue.thread(model.Issue)); issue.MovedToID == 0 {
			break
		}
		if notes, err = a.notes(ctx, repo, model.Issue, m.number); err != nil {
			return nil, err
		}
	}
	return moved, nil
}

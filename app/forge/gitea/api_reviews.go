package gitea

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

type listedReview struct {
	ID          int64  `json:"id"`
	User        user   `json:"user"`
	State       string `json:"state"`
	SHA         string `json:"commit_id"`
	Lines       int    `json:"comments_count"`
	IsDismissed bool   `json:"dismissed"` // also once its author has given a newer verdict
}

var listedVerdicts = map[string]model.Verdict{
	"APPROVED": model.Approved, "REQUEST_CHANGES": model.ChangesRequested, "COMMENT": model.Commented,
}

// review joins the timeline, which has the time of a review, with the list
// of reviews, which has its verdict but dates it from its first line comment.
type review struct {
	listedReview
	submitted entry
	lines     []lineComment
}

// lineComment has its line in the new file, or else in the old one.
type lineComment struct {
	comment
	Path    string `json:"path"`
	NewLine int64  `json:"position"`
	OldLine int64  `json:"original_position"`
}

// Note also has the place.
func (l lineComment) Note() forge.Note {
	note := l.comment.Note()
	note.Place = model.LinePlace{Path: l.Path, Line: cmp.Or(l.NewLine, l.OldLine)}
	return note
}

func (r review) verdict() model.Verdict { return listedVerdicts[r.State] }

// reviewList holds a pull request's submitted reviews, oldest first.
type reviewList []review

func (e entry) isReview() bool { return e.Type == "review" }

func (a *API) submittedReviews(ctx context.Context, pullPath string, timeline []entry) (reviews reviewList, err error) {
	if !slices.ContainsFunc(timeline, entry.isReview) {
		return nil, nil
	}
	listed, err := rest.List[listedReview](ctx, a.client, pullPath+"/reviews")
	if err != nil {
		return nil, err
	}
	for _, e := range timeline {
		i := slices.IndexFunc(listed, func(r listedReview) bool { return e.isReview() && r.ID == e.ReviewID && listedVerdicts[r.State] != "" })
		if i < 0 {
			continue
		}
		r := review{listedReview: listed[i], submitted: e}
		if r.Lines > 0 {
			if r.lines, err = rest.Get[[]lineComment](ctx, a.client, pullPath+rest.Path("/reviews/%d/comments", r.ID)); err != nil {
				return nil, err
			}
		}
		reviews = append(reviews, r)
	}
	return reviews, nil
}

// changes gives what an entry of the timeline says of these reviews.
func (reviews reviewList) changes(e entry) []forge.Change {
	i := slices.IndexFunc(reviews, func(r review) bool { return r.ID == e.ReviewID })
	switch {
	case i >= 0 && e.isReview():
		return reviews[i].submission()
	case i >= 0 && e.Type == "dismiss_review" && reviews.staysDismissed(i):
		reviewer := reviews[i].submitted.User.person()
		return []forge.Change{{Action: forge.ReviewDismissed, Actor: e.User.person(), At: e.CreatedAt.Time, People: []forge.Person{reviewer}}}
	default:
		return nil
	}
}

// staysDismissed is false if a dismissal has been taken back, which leaves no entry, or the reviewer has given a newer verdict.
func (reviews reviewList) staysDismissed(i int) bool {
	return reviews[i].IsDismissed && !slices.ContainsFunc(reviews[i+1:], func(later review) bool {
		return later.submitted.User.ID == reviews[i].submitted.User.ID && later.verdict() != model.Commented
	})
}

func (r review) submission() []forge.Change {
	at, note := r.submitted.CreatedAt.Time, r.submitted.Note()
	note.SHA = r.SHA
	changes := []forge.Change{{Action: forge.Reviewed, Actor: r.submitted.User.person(), At: at, Verdict: r.verdict(), Note: note}}
	for _, line := range r.lines {
		change := forge.Change{Action: forge.LineCommented, Actor: line.User.person(), At: max(at, line.CreatedAt.Time), Note: line.Note()}
		change.Note.ReviewID = note.ID
		changes = append(changes, change)
	}
	return changes
}

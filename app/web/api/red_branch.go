package api

import "belfry/app/model"

type redBranchJSON struct {
	Thread     threadJSON         `json:"thread"`
	Repository string             `json:"repository"`
	Branch     string             `json:"branch"`
	Since      model.Time         `json:"since"`
	Commit     commitJSON         `json:"commit"`
	Pusher     *string            `json:"pusher"`
	Pull       *threadJSON        `json:"pull_request"`
	Checks     []failingCheckJSON `json:"failing_checks"`
	TakenBy    *string            `json:"taken_by"`
	TakenAt    model.Time         `json:"taken_at"`
}

type commitJSON struct {
	SHA   string  `json:"sha"`
	Title *string `json:"title"`
	URL   *string `json:"url"`
}

type failingCheckJSON struct {
	Context   string  `json:"context"`
	Workflow  *string `json:"workflow"`
	SHA       string  `json:"sha"`
	TargetURL *string `json:"target_url"`
}

func redBranchOf(b model.BuildDetails) redBranchJSON {
	out := redBranchJSON{
		Thread: threadOf(b.Thread), Repository: b.Thread.Repo.Slug, Branch: b.Thread.Ref, Since: b.Thread.CreatedAt,
		Commit: commitJSON{b.Commit.SHA, orNull(b.Commit.Title), orNull(b.Commit.URL)}, Pusher: orNull(b.Pusher),
		Checks: model.Map(b.Failures.Unfixed(), func(f model.BuildFailure) failingCheckJSON {
			return failingCheckJSON{f.Name, orNull(f.Workflow), f.SHA, orNull(f.URL)}
		}),
		TakenBy: orNull(b.Taker.Login), TakenAt: b.Taker.Since,
	}
	if b.Pull.ID != 0 {
		out.Pull = new(threadOf(b.Pull))
	}
	return out
}

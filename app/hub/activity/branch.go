package activity

import (
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// UpdateBranch makes the thread about a failing default branch agree with the checks on that
// branch's head: it opens one, folds further failures into it, or closes it. It goes by what is
// stored alone, so call it after any push, result or merge, in whatever order they arrive.
func (a Action) UpdateBranch(repo model.Repo) error {
	// Whoever pushed must hear of the failure too.
	a.Actor, a.At = model.Person{}, a.tx.Now
	red, build, err := a.redBranch(repo)
	if err != nil {
		return err
	}
	head, err := a.tx.DefaultHead(a.ctx, repo)
	if err != nil {
		return fmt.Errorf("read the head of %s: %w", repo.FullName, err)
	}
	current, err := a.tx.BranchChecks(a.ctx, repo, head.SHA)
	if err != nil {
		return fmt.Errorf("read the checks on %s: %w", head.SHA, err)
	}
	failed, isNew := rules.SumChecks(current).Failed, build.ID == 0
	if isNew && len(failed) == 0 {
		return nil
	}
	if isNew {
		if build, err = a.addBuild(repo, head, failed[0].At); err != nil {
			return err
		}
		red = db.RedBranch{RepoID: repo.ID, ThreadID: build.ID}
	}
	wasAnnounced, err := a.wasOpened(build)
	if err != nil {
		return err
	}
	// A thread that was opened quietly stays quiet, through its fix too, unless a later commit fails.
	isNews := !wasAnnounced && !a.IsQuiet && (isNew || len(failed) > 0 && head.SHA != build.HeadSHA)
	a.IsQuiet = a.IsQuiet || !wasAnnounced && !isNews
	if isNews {
		red.UntakenAt = a.At
	}
	failures, err := a.foldFailures(build, head.SHA, current)
	if err != nil {
		return err
	}
	red.SettlesAt = rules.PassesAt(head, failures, current, a.tx.Now)
	if red.SettlesAt != 0 && red.SettlesAt <= a.tx.Now {
		// Its events have named the checks that still failed, and now name all that did.
		last, err := a.describeBuild(build)
		if err != nil {
			return err
		}
		if build, err = a.closeBuild(last.Thread); err != nil {
			return err
		}
		return a.Emit(model.Event{Kind: model.BranchFixed, Thread: build, Details: model.Details{SHA: head.SHA, URL: head.URL}})
	}
	if err := a.SaveRedBranch(red); err != nil {
		return err
	}
	commits := []string{build.HeadSHA}
	if len(failed) > 0 {
		commits = append(commits, head.SHA)
	}
	return a.announceBuild(build, commits, isNews)
}

// redBranch is a repository's failing default branch with its thread, or zero for both. If another
// branch has become the default, the thread about the former one is closed without a word.
func (a Action) redBranch(repo model.Repo) (red db.RedBranch, build model.Thread, err error) {
	if red, err = db.OrZero(a.tx.RedBranchOf(a.ctx, repo.ID)); err != nil || red.ThreadID == 0 {
		return red, build, model.Wrap(err, "check whether the default branch of %s is failing", repo.FullName)
	}
	if build, err = a.tx.Thread(a.ctx, red.ThreadID); err != nil || build.Ref == repo.DefaultBranch {
		return red, build, model.Wrap(err, "read thread %d", red.ThreadID)
	}
	_, err = a.closeBuild(build)
	return db.RedBranch{}, model.Thread{}, err
}

func (a Action) addBuild(repo model.Repo, head model.BranchPush, failedAt model.Time) (model.Thread, error) {
	last, err := a.tx.LastThreadNumber(a.ctx, repo.ID, model.Build)
	if err != nil {
		return model.Thread{}, fmt.Errorf("read the last build number of %s: %w", repo.FullName, err)
	}
	build, err := a.tx.AddThread(a.ctx, model.Thread{
		Repo: repo, Kind: model.Build, Number: last + 1, Ref: repo.DefaultBranch, State: model.Open,
		HeadSHA: head.SHA, CreatedAt: failedAt, UpdatedAt: a.At,
	})
	return build, model.Wrap(err, "open a thread about the default branch of %s", repo.FullName)
}

func (a Action) closeBuild(build model.Thread) (model.Thread, error) {
	if err := a.tx.DeleteRedBranch(a.ctx, build.Repo.ID); err != nil {
		return build, fmt.Errorf("record that the default branch of %s passes: %w", build.Repo.FullName, err)
	}
	build.State, build.UpdatedAt = model.Closed, a.At
	return build, a.Save(build)
}

func (a Action) foldFailures(build model.Thread, sha string, current []model.CheckResult) (model.BuildFailures, error) {
	known, err := db.OrZero(a.tx.BuildFailures(a.ctx, build.ID))
	if err != nil {
		return nil, fmt.Errorf("read the failures of thread %d: %w", build.ID, err)
	}
	commits := model.Map(known.Unfixed(), func(failure model.BuildFailure) string { return failure.SHA })
	slices.Sort(commits)
	for _, former := range slices.Compact(commits) {
		if former == sha {
			continue
		}
		results, err := a.tx.BranchChecks(a.ctx, build.Repo, former)
		if err != nil {
			return nil, fmt.Errorf("read the checks on %s: %w", former, err)
		}
		known = rules.RefineFailures(known, former, results)
	}
	failures := rules.FoldFailures(known, sha, current)
	return failures, model.Wrap(a.tx.SetBuildFailures(a.ctx, build.ID, failures), "store the failures of thread %d", build.ID)
}

// SaveRedBranch stores how a failing branch stands, and sets the alarm for what is due by the clock.
func (a Action) SaveRedBranch(red db.RedBranch) error {
	if err := a.tx.SaveRedBranch(a.ctx, db.SaveRedBranchParams(red)); err != nil {
		return fmt.Errorf("store the failing branch of repository %d: %w", red.RepoID, err)
	}
	a.nudge(model.Thread{ID: red.ThreadID})
	return a.WakeBranches()
}

// WakeBranches has the queue of failing branches work out again what is due.
func (a Action) WakeBranches() error {
	return model.Wrap(a.tx.Schedule(db.BranchQueue, 0, a.tx.Now), "schedule the failing branches")
}

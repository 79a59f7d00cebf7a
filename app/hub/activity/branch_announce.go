package activity

import (
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/db"
)

// maxLogs is how many failing checks an event links to.
const maxLogs = 10

// announceBuild announces a failing branch, if that is news. Otherwise it tells only
// those who have not been addressed yet. Commits are those of the branch on which it has failed.
func (a Action) announceBuild(build model.Thread, commits []string, isNews bool) error {
	event, err := a.describeBuild(build)
	if err != nil {
		return err
	}
	if isNews {
		if _, err := a.recordOpening(build); err != nil {
			return err
		}
	}
	named, err := a.peopleBehind(build, commits, isNews)
	if err != nil || !isNews && len(named) == 0 {
		return err
	}
	event.IsEcho = !isNews
	return a.Emit(event, named...)
}

// Escalate tells a team that nobody is on a failing branch.
func (a Action) Escalate(build model.Thread, team model.Team) error {
	event, err := a.describeBuild(build)
	if err != nil {
		return err
	}
	members, err := a.readingMembers(build, team, model.ReasonAssigned)
	if err != nil {
		return err
	}
	if _, err := a.recordOpening(build); err != nil { // The team must hear of the fix, even if the thread was opened quietly.
		return err
	}
	event.IsEcho, event.Details.IsEscalation, event.Details.Teams = true, true, []string{team.Name}
	return a.Emit(event, members...)
}

// describeBuild is the event about a failing branch as it stands now. It brings the thread's title and
// its earlier events up to date, so that a line, or a mail that is held, tells of further failures too.
func (a Action) describeBuild(build model.Thread) (model.Event, error) {
	known, err := a.tx.BuildDetails(a.ctx, build)
	if err != nil {
		return model.Event{}, fmt.Errorf("read the details of thread %d: %w", build.ID, err)
	}
	title := known.Commit.Title
	if known.Pull.ID != 0 {
		title = known.Pull.Title + " (" + known.Pull.Ref + ")"
	}
	if title != "" && title != build.Title {
		build.Title = title
		if err := a.Save(build); err != nil {
			return model.Event{}, err
		}
	}
	failing := known.Failures.Unfixed()
	if len(failing) == 0 { // They have passed, and the branch waits for its other checks.
		failing = known.Failures
	}
	details := model.Details{SHA: build.HeadSHA, URL: known.Commit.URL, Pull: known.Pull.Number, Failing: len(failing), FirstFailing: failing[0].Name}
	for _, failure := range failing[:min(len(failing), maxLogs)] {
		details.Logs = append(details.Logs, model.CheckLog{Name: failure.Name, URL: failure.URL})
	}
	return model.Event{Kind: model.BranchFailed, Thread: build, Details: details}, a.updateEvents(build, details)
}

func (a Action) updateEvents(build model.Thread, details model.Details) error {
	events, err := a.tx.BranchFailedEvents(a.ctx, build.ID)
	if err != nil {
		return fmt.Errorf("list the events of thread %d: %w", build.ID, err)
	}
	for _, event := range events {
		details.IsEscalation, details.Teams = event.Details.IsEscalation, event.Details.Teams
		if err := a.tx.SetEventDetails(a.ctx, details, event.ID); err != nil {
			return fmt.Errorf("update event %d: %w", event.ID, err)
		}
	}
	return nil
}

// peopleBehind is whoever pushed or merged some commits, or wrote their pull requests.
// Unless the thread is news, it leaves out those who have been addressed on it.
func (a Action) peopleBehind(build model.Thread, commits []string, isNews bool) (named []addressee, err error) {
	var people []model.PersonID
	for _, sha := range commits {
		push, err := a.tx.PushOf(a.ctx, build.Repo.ID, build.Ref, sha)
		if err != nil {
			return nil, fmt.Errorf("read the push of %s: %w", sha, err)
		}
		pull, err := db.OrZero(a.tx.PullMergedAs(a.ctx, build.Repo.ID, sha))
		if err != nil {
			return nil, fmt.Errorf("find the pull request that brought %s: %w", sha, err)
		}
		people = append(people, push.PusherID, pull.MergerID, pull.AuthorID)
	}
	slices.Sort(people)
	for _, id := range slices.Compact(people) {
		reasons, err := db.OrZero(a.tx.ParticipantReasons(a.ctx, build.ID, id))
		if err != nil {
			return nil, fmt.Errorf("read the part of person %d in thread %d: %w", id, build.ID, err)
		}
		if id == 0 || !isNews && reasons.Has(model.ReasonAuthor) {
			continue
		}
		person, err := a.tx.Person(a.ctx, id)
		if err != nil {
			return nil, fmt.Errorf("read person %d: %w", id, err)
		}
		named = append(named, addressee{person: person, reason: model.ReasonAuthor})
	}
	return named, nil
}

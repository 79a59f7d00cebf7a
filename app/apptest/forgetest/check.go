package forgetest

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/model"
)

// Run is one run of a workflow on a commit: on GitLab, a pipeline. It ran for the
// commit's pull request if there is one, and otherwise for its push.
type Run struct {
	id         int64 // also of its check suite
	commit     *Commit
	workflow   string
	workflowID int64
	attempt    int
	actor      string // who started the latest attempt. The commit's pusher started the first
	jobs       []*job // the latest attempt of each. A run that failed at startup has none
	retried    []*job // the earlier attempts
	createdAt  time.Time
	startedAt  time.Time // of the latest attempt
	updatedAt  time.Time
}

// job is one attempt at a job. A dialect writes a state that its forge lacks as the nearest that it has.
type job struct {
	id        int64
	run       *Run
	name      string
	attempt   int
	state     model.CheckState
	startedAt time.Time
	updatedAt time.Time // when it ended, if it has
}

// runNews says that a run has started, has started again, or is no longer pending.
type runNews struct{ *Run }

func (n runNews) feature() Feature {
	if n.failedAtStartup() {
		return StartupFailures
	}
	return Runs
}

// jobNews says that a job is new, or has a new state.
type jobNews struct{ *job }

func (jobNews) feature() Feature { return Runs }

// Run starts a workflow, with all its jobs pending.
func (c *Commit) Run(workflow string, jobs ...string) *Run {
	run := &Run{commit: c, workflow: workflow}
	c.repo.tell(func() []news {
		f := c.repo.org.f
		if c.repo.workflows[workflow] == 0 {
			c.repo.workflows[workflow] = f.nextID()
		}
		run.id, run.workflowID, run.createdAt = f.nextID(), c.repo.workflows[workflow], f.second()
		c.runs = append(c.runs, run)
		return run.start(c.push.pusher, jobs)
	})
	return run
}

// FailAtStartup starts a workflow that cannot be read, and so fails without a job.
func (c *Commit) FailAtStartup(workflow string) { c.Run(workflow) }

// Rerun starts some of the run's jobs again, under new ids.
func (r *Run) Rerun(actor string, jobs ...string) *Run {
	r.commit.repo.tell(func() []news { return r.start(actor, jobs) })
	return r
}

func (r *Run) start(actor string, names []string) []news {
	f := r.commit.repo.org.f
	r.attempt++
	r.actor, r.startedAt, r.updatedAt = actor, f.second(), f.second()
	told := []news{runNews{r}}
	for _, name := range names {
		if earlier := r.job(name); earlier != nil {
			r.retried = append(r.retried, earlier)
			r.jobs = filter(r.jobs, func(j *job) bool { return j != earlier })
		}
		j := &job{id: f.nextID(), run: r, name: name, attempt: r.attempt, state: model.CheckPending, startedAt: r.startedAt, updatedAt: r.startedAt}
		r.jobs, told = append(r.jobs, j), append(told, jobNews{j})
	}
	return told
}

// Set gives a job a state. The run ends with its last job.
func (r *Run) Set(name string, state model.CheckState) *Run {
	r.commit.repo.tell(func() []news {
		j := r.job(name)
		j.state, j.updatedAt = state, r.commit.repo.org.f.second()
		r.updatedAt = j.updatedAt
		if r.state() == model.CheckPending {
			return []news{jobNews{j}}
		}
		return []news{jobNews{j}, runNews{r}}
	})
	return r
}

// Pass lets a job pass.
func (r *Run) Pass(name string) *Run { return r.Set(name, model.CheckSuccess) }

// Fail lets a job fail.
func (r *Run) Fail(name string) *Run { return r.Set(name, model.CheckFailure) }

func (r *Run) job(name string) *job {
	return first(r.jobs, func(j *job) bool { return j.name == name })
}

func (r *Run) failedAtStartup() bool { return len(r.jobs) == 0 }

// state is pending, waiting, failure, cancelled, success or skipped.
func (r *Run) state() model.CheckState {
	has := func(states ...model.CheckState) bool {
		return slices.ContainsFunc(r.jobs, func(j *job) bool { return slices.Contains(states, j.state) })
	}
	switch {
	case has(model.CheckPending):
		return model.CheckPending
	case has(model.CheckWaiting):
		return model.CheckWaiting
	case r.failedAtStartup() || has(model.CheckFailure, model.CheckError):
		return model.CheckFailure
	case has(model.CheckCancelled):
		return model.CheckCancelled
	case has(model.CheckSuccess, model.CheckNeutral):
		return model.CheckSuccess
	default:
		return model.CheckSkipped
	}
}

// runs lists those of all commits, oldest commit first.
func (r *Repo) runs() (runs []*Run) {
	for _, c := range r.commits() {
		runs = append(runs, c.runs...)
	}
	return runs
}

// status is one result that an outside service posted.
type status struct {
	id     int64
	at     time.Time
	commit *Commit
	name   string
	state  model.CheckState // pending, success, failure or error
}

func (*status) feature() Feature { return Statuses }

// StatusPoster is the account that posts every status.
const StatusPoster = "ci-service"

// Status posts a result from outside the forge.
func (c *Commit) Status(name string, state model.CheckState) *Commit {
	c.repo.tell(func() []news {
		f := c.repo.org.f
		s := &status{id: f.nextID(), at: f.second(), commit: c, name: name, state: state}
		c.statuses = append(c.statuses, s)
		return []news{s}
	})
	return c
}

func (s *status) url() string { return fmt.Sprint("https://ci.example.com/", s.id) }

// latestStatuses lists the last status of each name, oldest first.
func (c *Commit) latestStatuses() []*status {
	return filter(c.statuses, func(s *status) bool {
		return !slices.ContainsFunc(c.statuses, func(later *status) bool { return later.name == s.name && later.id > s.id })
	})
}

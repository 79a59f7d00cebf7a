package forgetest

import (
	"time"
)

// release is a published release.
type release struct {
	id                 int64
	at                 time.Time
	author, tag, title string
	commit             *Commit
}

func (*release) feature() Feature { return Releases }

// Release publishes a release of the default branch.
func (r *Repo) Release(author, tag, title string) {
	r.tell(func() []news {
		f := r.org.f
		published := &release{id: f.nextID(), at: f.second(), author: author, tag: tag, title: title, commit: r.headOf(DefaultBranch)}
		r.releases = append(r.releases, published)
		return []news{published}
	})
}

// Discussion is numbered with the issues and pull requests.
type Discussion struct {
	Number int64

	repo   *Repo
	title  string
	events []event // its opening, and then its comments
}

// discussionNews is the opening of a discussion, or a comment on it.
type discussionNews struct {
	discussion *Discussion
	event      event
}

func (discussionNews) feature() Feature { return Discussions }

// Discuss opens a discussion.
func (r *Repo) Discuss(author, title, body string) *Discussion {
	d := &Discussion{repo: r, title: title}
	r.tell(func() []news {
		d.Number, r.discussions = r.nextNumber(), append(r.discussions, d)
		return d.add(opened, author, body)
	})
	return d
}

// Comment comments.
func (d *Discussion) Comment(actor, body string) *Discussion {
	d.repo.tell(func() []news { return d.add(commented, actor, body) })
	return d
}

func (d *Discussion) add(kind eventKind, actor, body string) []news {
	e := d.repo.org.f.newEvent(kind, actor, body)
	d.events = append(d.events, e)
	return []news{discussionNews{d, e}}
}

// LeakedSecret is what every secret scanning alert has found. A dialect puts it wherever its forge would.
const LeakedSecret = "sample-leaked-secret-4f1d9c"

// Alert is a security alert. As news, it has just been raised, or dismissed if it has a dismisser.
type Alert struct {
	Number int64 // each kind counts for itself

	id                   int64
	repo                 *Repo
	kind                 Feature
	title                string
	dismisser            string
	createdAt, updatedAt time.Time
}

func (a *Alert) feature() Feature { return a.kind }

// Alert raises an alert of the kind DependencyAlerts, CodeAlerts or SecretAlerts.
func (r *Repo) Alert(kind Feature, title string) *Alert {
	a := &Alert{repo: r, kind: kind, title: title}
	r.tell(func() []news {
		f := r.org.f
		r.alerts = append(r.alerts, a)
		a.id, a.Number, a.createdAt, a.updatedAt = f.nextID(), int64(len(r.alertsOf(kind))), f.second(), f.second()
		return []news{a}
	})
	return a
}

func (r *Repo) alertsOf(kind Feature) []*Alert {
	return filter(r.alerts, func(a *Alert) bool { return a.kind == kind })
}

// Dismiss closes the alert.
func (a *Alert) Dismiss(actor string) {
	a.repo.tell(func() []news {
		a.dismisser, a.updatedAt = actor, a.repo.org.f.second()
		return []news{a}
	})
}

// Deployment needs one approval. As news, it has just begun to wait, or has been approved if it has an approver.
type Deployment struct {
	id                   int64
	runID                int64 // of the run that waits, which is not among its commit's
	commit               *Commit
	creator, environment string
	reviewers            []string // who may approve it
	approver             string
	createdAt, updatedAt time.Time
}

func (*Deployment) feature() Feature { return Deployments }

// Deploy starts a deployment of the default branch, which waits for one of the reviewers.
func (r *Repo) Deploy(creator, environment string, reviewers ...string) *Deployment {
	d := &Deployment{creator: creator, environment: environment, reviewers: reviewers}
	r.tell(func() []news {
		f := r.org.f
		d.id, d.runID, d.commit, d.createdAt, d.updatedAt = f.nextID(), f.nextID(), r.headOf(DefaultBranch), f.second(), f.second()
		r.deployments = append(r.deployments, d)
		return []news{d}
	})
	return d
}

// Approve lets the deployment go on.
func (d *Deployment) Approve(actor string) {
	d.commit.repo.tell(func() []news {
		d.approver, d.updatedAt = actor, d.commit.repo.org.f.second()
		return []news{d}
	})
}

package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"belfry/app/model"
)

// subject is what a notification is about: a *Thread, *Discussion, *Commit, *release or *notice.
type subject interface {
	home() *Repo
	heading() string
}

// notice is a subject that has nothing but a title.
type notice struct {
	repo  *Repo
	kind  string // the forge's name for it
	title string
	// isForOutsiders is set if it is shown to someone who may not read the repository.
	isForOutsiders bool
}

func (t *Thread) home() *Repo     { return t.repo }
func (d *Discussion) home() *Repo { return d.repo }
func (c *Commit) home() *Repo     { return c.repo }
func (r *release) home() *Repo    { return r.commit.repo }
func (n *notice) home() *Repo     { return n.repo }

func (t *Thread) heading() string     { return t.title }
func (d *Discussion) heading() string { return d.title }
func (c *Commit) heading() string     { return c.title }
func (r *release) heading() string    { return r.title }
func (n *notice) heading() string     { return n.title }

// notification is a line in someone's inbox on the forge. GitHub and Gitea
// keep one for each subject. GitLab makes a to-do for each cause.
type notification struct {
	id      int64
	subject subject
	reason  string // GitHub's reason, or GitLab's action
	cause   event  // the latest. It has at least an actor

	isUnread, isDone, isPinned   bool
	createdAt, updatedAt, readAt time.Time
}

func (a *Account) mayRead(s subject) bool {
	if t, is := s.(*Thread); is {
		return t.isReadableBy(a.login)
	}
	n, isNotice := s.(*notice)
	return isNotice && n.isForOutsiders || s.home().isReadableBy(a.login)
}

// add gives the person a new notification, if they may read its subject.
func (a *Account) add(s subject, reason string, cause event) {
	if !a.mayRead(s) {
		return
	}
	f := a.f
	f.lastNotificationID++
	n := &notification{id: f.lastNotificationID, subject: s, reason: reason, cause: cause, isUnread: true, createdAt: f.second(), updatedAt: f.second()}
	a.notifications, a.latest[s] = append(a.notifications, n), n
}

// renew is add, but uses the notification that the subject already has.
func (a *Account) renew(s subject, reason string, cause event) {
	if n := a.latest[s]; n == nil {
		a.add(s, reason, cause)
	} else if a.mayRead(s) {
		n.reason, n.cause, n.isUnread, n.isDone, n.updatedAt = reason, cause, !n.isPinned, false, a.f.second()
	}
}

func (a *Account) hasUnsubscribed(s subject) bool {
	isSubscribed, hasChosen := a.choices[s]
	return hasChosen && !isSubscribed
}

// newestFirst lists the notifications that fit, by their dates. Those of a deleted repository are gone.
func (a *Account) newestFirst(fits func(*notification) bool) []*notification {
	found := filter(a.notifications, func(n *notification) bool { return fits(n) && slices.Contains(a.f.repos, n.subject.home()) })
	slices.SortFunc(found, func(a, b *notification) int { return cmp.Or(b.updatedAt.Compare(a.updatedAt), cmp.Compare(b.id, a.id)) })
	return found
}

// findNotification reads the path's {id}, among the caller's own.
func (f *Forge) findNotification(r *http.Request) *notification {
	if a := f.findCaller(r); a != nil {
		return first(a.notifications, func(n *notification) bool { return isID(r, "id", n.id) && slices.Contains(f.repos, n.subject.home()) })
	}
	return nil
}

// notify makes the notifications for an event. Those of a deleted thread go with it.
func (f *Forge) notify(t *Thread, e event) {
	if e.kind != threadDeleted {
		f.dialect.notify(t, e)
		return
	}
	for _, a := range f.accounts {
		a.notifications = filter(a.notifications, func(n *notification) bool { return n.subject != subject(t) })
	}
}

// everyone lists the accounts in a fixed order, so that ids do not vary between runs.
func (f *Forge) everyone() (accounts []*Account) {
	for _, a := range f.accounts {
		accounts = append(accounts, a)
	}
	slices.SortFunc(accounts, func(a, b *Account) int { return cmp.Compare(a.login, b.login) })
	return accounts
}

var mentionPattern = regexp.MustCompile(`(?:^|\W)@([\w-]+)(?:/([\w-]+))?`)

// mentioned lists whom an event's text names, in person and through one of the organization's teams.
func (o *Org) mentioned(e event) (people, inTeams []string) {
	for _, match := range mentionPattern.FindAllStringSubmatch(strings.ToLower(e.body+" "+e.line), -1) {
		if match[2] == "" {
			people = append(without(people, match[1]), match[1])
		} else if t := o.team(match[2]); t != nil && match[1] == o.name {
			inTeams = append(inTeams, t.members...)
		}
	}
	return people, inTeams
}

// addressees are those whom an event assigns, or asks for a review.
func (e event) addressees() []string {
	switch {
	case e.kind != asked && e.kind != assigned:
		return nil
	case e.team != nil:
		return e.team.members
	default:
		return []string{e.person}
	}
}

// Invite gives someone a notification that is about no issue or pull request, and returns its title. On GitHub it invites
// them to the repository, on Gitea it offers them the repository, and on GitLab it asks them for access to it.
func (r *Repo) Invite(actor, login string) (title string) {
	f := r.org.f
	defer f.lock()()
	n, reason := &notice{repo: r, kind: "Repository", title: r.fullName()}, ""
	switch f.Kind {
	case model.GitHub:
		n.kind, n.title, n.isForOutsiders = "RepositoryInvitation", "Invitation to join "+r.fullName()+" from "+actor, true
		reason = "invitation"
	case model.GitLab:
		n.kind, reason = "Project", "member_access_requested"
	default:
	}
	f.accountOf(login).add(n, reason, event{actor: actor})
	return n.title
}

// OpenMany opens the issues "Issue 1" to "Issue N", which mention someone, without a webhook. They are gap apart, and the last is now.
func (r *Repo) OpenMany(author, mentioned string, count int, gap time.Duration) {
	f := r.org.f
	defer f.lock()()
	now := f.second()
	for i := 1; i <= count; i++ {
		at := now.Add(-time.Duration(count-i) * gap).Truncate(time.Second)
		t := &Thread{repo: r, title: fmt.Sprint("Issue ", i), editedAt: at}
		r.admit(t)
		t.events = []event{{id: f.nextID(), kind: opened, at: at, actor: author, body: "For @" + mentioned}}
		f.notify(t, t.events[0])
		if n := f.accountOf(mentioned).latest[t]; n != nil {
			n.createdAt, n.updatedAt = at, at
		}
	}
}

//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest/pushtest"
	"belfry/app/send"
	"belfry/e2e/rig"
)

// backlogs is a full Belfry in which a few people each have many deliveries waiting.
type backlogs struct {
	belfrySide
	mails  *counter
	push   *pushtest.Service
	isDown *atomic.Bool // the mail server's
	people int          // how many have been given a backlog
}

// drained is how long a backlog took, and the slowest write by someone else meanwhile.
type drained struct{ took, longestWrite time.Duration }

type backlogOwner struct {
	rig.Client
	lane string // a condition on the table deliveries
}

func (b *backlogs) newOwner(watches side) backlogOwner {
	b.people++
	watches.repo.As(sample(b.people)).Put("/subscription", nil)
	return backlogOwner{b.API.As(sample(b.people)), fmt.Sprint("user_id = ", b.file.userID(sample(b.people)))}
}

func (o backlogOwner) prefer(channel, mode string) {
	o.Put(inboxAPI+"/preferences", rig.JSON{"event": "issue:opened", "channel": channel, "mode": mode})
}

// drain times a release until nothing waits, and checks how many mails came of it.
func (b *backlogs) drain(o backlogOwner, mails int, release func()) (d drained) {
	before := b.mails.count.Load()
	d.longestWrite = b.longestWriteDuring(func() {
		d.took = timed(func() {
			release()
			b.mails.await(b.t, before+int64(mails))
			b.file.awaitNone(waitingDeliveries + " AND channel IN ('email', 'push') AND " + o.lane)
		})
	})
	if got := b.mails.count.Load() - before; got != int64(mails) {
		b.t.Fatalf("%d mails, want %d", got, mails)
	}
	return d
}

// drainLater makes what waits two days older, in place of waiting that long. Saving a setting then has it looked at.
func (b *backlogs) drainLater(o backlogOwner, mails int) drained {
	b.file.do("UPDATE deliveries SET created_at = created_at - 172800000 WHERE due_at IS NOT NULL AND " + o.lane)
	return b.drain(o, mails, func() { o.Delete(inboxAPI + "/dnd") })
}

// change times a change of settings, until the rows that wait have been decided again.
func (b *backlogs) change(work func()) (d drained) {
	d.longestWrite = b.longestWriteDuring(func() {
		d.took = timed(func() {
			work()
			b.file.awaitNone("goqite WHERE queue IN ('mail', 'push')")
		})
	})
	return d
}

type backlogShape struct {
	name string
	goal goal
	drained
}

// measure has that many deliveries wait in each way that they can, each for another person.
func (b *backlogs) measure(count int) (shapes []backlogShape) {
	note := func(name string, d drained) { shapes = append(shapes, backlogShape{name, waitingMailGoal, d}) }
	noteChange := func(name string, d drained) { shapes = append(shapes, backlogShape{name, atMost(12), d}) }
	repo, oneThread := b.addRepo(fmt.Sprint("backlog", count)), b.addRepo(fmt.Sprint("thread", count))
	immediate, batched, held, daily, pushed := b.newOwner(repo), b.newOwner(repo), b.newOwner(repo), b.newOwner(repo), b.newOwner(repo)
	heldOnOne := b.newOwner(oneThread)
	immediate.prefer("email", "immediate")
	held.Put(inboxAPI+"/dnd", rig.JSON{"until": "5h"})
	heldOnOne.Put(inboxAPI+"/dnd", rig.JSON{"until": "5h"})
	daily.Put(inboxAPI+"/digest", rig.JSON{"at": time.Now().UTC().Add(-time.Hour).Format("15:04")})
	pushed.Post("/api/user/push-subscriptions", b.push.Browser())
	pushed.prefer("email", "off")
	pushed.prefer("push", "digest")
	b.isDown.Store(true)
	repeat(b.t, count, 16, func(int) error { return repo.openIssue() })
	repeat(b.t, count, 16, func(int) error { return oneThread.comment() })

	first := b.mails.count.Load() + 1
	b.isDown.Store(false)
	b.mails.await(b.t, first) // the probe, whose moment is chance
	note("immediate mails after an outage", b.drainRest(immediate, first-1+int64(count)))
	note("batches, a mail for each", b.drainLater(batched, count))
	note("batches, a push for each", b.drainLater(pushed, 0))
	note("mails in one daily digest", b.drainLater(daily, 1))
	noteChange("held mails, decided again for a rule", b.change(func() {
		held.Post("/api/user/rules", rig.JSON{"filter": "label:noise", "action": "inbox_only"})
	}))
	noteChange("held mails, decided again for a longer pause", b.change(func() { held.Put(inboxAPI+"/dnd", rig.JSON{"until": "6h"}) }))
	noteChange("held mails, and a mute of who caused them", b.change(func() {
		mute := held.Post(inboxAPI+"/mutes", rig.JSON{"subject_type": "actor", "login": "root"}).Created()
		held.Do(http.MethodDelete, fmt.Sprint(inboxAPI, "/mutes/", mute.ID), nil)
	}))
	note("held mails in one roll-up", b.drain(held, 1, func() { held.Delete(inboxAPI + "/dnd") }))
	note("held comments on one thread, in one roll-up", b.drain(heldOnOne, 1, func() { heldOnOne.Delete(inboxAPI + "/dnd") }))
	return shapes
}

// drainRest times what is already leaving, until the mail server has had that many in all.
func (b *backlogs) drainRest(o backlogOwner, mails int64) (d drained) {
	d.longestWrite = b.longestWriteDuring(func() { d.took = timed(func() { b.mails.await(b.t, mails) }) })
	b.file.awaitNone("deliveries WHERE due_at IS NOT NULL AND " + o.lane)
	return d
}

func TestWaitingMail(t *testing.T) {
	server := startMailServer(t)
	b := &backlogs{push: pushtest.New(t), isDown: &server.isDown}
	keys, err := send.NewVAPID()
	rig.Must(t, err)
	env := server.env()
	env["BELFRY_BATCH_QUIET"], env["BELFRY_BATCH_MAX"], env["BELFRY_RETRY_BASE"] = "24h", "24h", "250ms"
	env["VAPID_PUBLIC_KEY"], env["VAPID_PRIVATE_KEY"], env["VAPID_SUBJECT"] = keys.PublicKey, keys.PrivateKey, "mailto:root@example.com"
	env["PUSH_ALLOWED_HOSTS"] = b.push.Host
	b.belfrySide, b.mails = startBelfry(t, env), server.held

	few, many := b.measure(500), b.measure(5000)
	for i, shape := range many {
		waitingSection.report("one person's 5,000 "+shape.name, cost(shape.took, "500 waiting", few[i].took), shape.goal)
	}
	for _, shape := range many {
		waitingSection.report("the slowest write by someone else beside the "+shape.name, duration(shape.longestWrite, ""), atMost(120))
	}
}

// longestWriteDuring has a bystander make a small write every 10 ms while the work runs, and gives the slowest.
func (b belfrySide) longestWriteDuring(work func()) (longest time.Duration) {
	done, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		var err error
		for i := 0; err == nil; i++ {
			select {
			case <-done:
				ended <- nil
				return
			case <-time.After(10 * time.Millisecond):
			}
			longest = max(longest, timed(func() {
				err = succeed(b.API.As(sample(agedPeople-1)), http.MethodPut, inboxAPI+"/mail", rig.JSON{"excerpts": i%2 == 0})
			}))
		}
		ended <- err
	}()
	work()
	close(done)
	rig.Must(b.t, <-ended)
	return longest
}

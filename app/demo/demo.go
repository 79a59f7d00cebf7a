// Package demo fills an empty Belfry with a sample team and keeps the team
// busy. It does all of it through the hub's own actions.
package demo

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"belfry/app/hub"
	"belfry/app/model"
)

const (
	pastSteps     = 290 // about two in three notify the reviewer
	pastLength    = 72 * time.Hour
	threadsAtOnce = 5 // how many stories run side by side
)

// Clock is the real time, except while Seed plays the past.
type Clock struct{ behind atomic.Int64 }

// Now is the time.
func (c *Clock) Now() time.Time { return time.Now().Add(-time.Duration(c.behind.Load())) }

// Demo is the sample team.
type Demo struct {
	hub     *hub.Hub
	random  *rand.Rand
	users   map[string]model.User
	running []*story
	waiting []*story
}

// Stage is the empty Belfry that a demo plays on.
type Stage struct {
	Hub     *hub.Hub
	Clock   *Clock // the one that the hub reads
	Outside *Outside
	Settle  func(context.Context) error // waits for the background work that is due
}

// Seed creates the team and plays its last three days.
func Seed(ctx context.Context, stage Stage) (*Demo, error) {
	clock := stage.Clock
	d := &Demo{hub: stage.Hub, random: rand.New(rand.NewPCG(1, 2)), users: map[string]model.User{}}
	clock.behind.Store(int64(pastLength))
	defer clock.behind.Store(0)
	if err := d.createTeam(ctx); err != nil {
		return nil, err
	}
	if err := d.createWebhooks(ctx, stage.Outside); err != nil {
		return nil, err
	}
	scenes := map[int]step{pastSteps * 2 / 5: d.catchUp, pastSteps / 20: d.latestNews, 2: d.urgentNews} // by the steps that are left
	for left := pastSteps; left > 0; left-- {
		// The steps come closer together towards the present.
		share := float64(left) / pastSteps
		clock.behind.Store(int64(float64(pastLength) * share * (share + 0.1) / 1.1))
		if err := errors.Join(d.step(ctx), stage.Settle(ctx)); err != nil {
			return nil, err
		}
		if scene := scenes[left]; scene != nil {
			if err := scene(ctx); err != nil {
				return nil, err
			}
		}
	}
	return d, d.putAside(ctx)
}

// Trickle makes something happen at every tick, until ctx ends.
func (d *Demo) Trickle(ctx context.Context, ticks <-chan time.Time) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		// A visitor may have closed or deleted what a story was about; then the hub refuses its steps.
		if err := d.step(ctx); err != nil && model.KindOf(err) == model.KindInternal && ctx.Err() == nil {
			return err
		}
	}
}

func (d *Demo) step(ctx context.Context) error {
	for len(d.running) < threadsAtOnce {
		if len(d.waiting) == 0 {
			d.waiting = d.newStories()
		}
		d.running, d.waiting = append(d.running, d.waiting[0]), d.waiting[1:]
	}
	s := pick(d, d.running)
	next := s.steps[0]
	s.steps = s.steps[1:]
	d.running = slices.DeleteFunc(d.running, func(s *story) bool { return len(s.steps) == 0 })
	return next(ctx)
}

func (d *Demo) as(login string) model.Actor { return model.Actor{User: d.users[login]} }

func (d *Demo) oneIn(n int) bool { return d.random.IntN(n) == 0 }

func pick[T any](d *Demo, from []T) T { return from[d.random.IntN(len(from))] }

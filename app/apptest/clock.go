package apptest

import (
	"strings"
	"time"
)

// At sets the clock, as in "2026-03-03 03:00 Europe/Berlin". It starts on that Tuesday at 10:00 UTC otherwise.
func At(moment string) Option {
	return func(a *App) {
		cut := strings.LastIndexByte(moment, ' ')
		var err error
		a.zone, err = time.LoadLocation(moment[cut+1:])
		a.Must(err)
		start, err := time.ParseInLocation("2006-01-02 15:04", moment[:cut], a.zone)
		a.Must(err)
		a.now.Store(start.UnixMilli())
	}
}

// Now is the time on Belfry's clock, in the zone that At named.
func (a *App) Now() time.Time { return time.UnixMilli(a.now.Load()).In(a.zone) }

// Advance does what is due, moves the clock in one step, and does what has become due.
func (a *App) Advance(d time.Duration) {
	a.T.Helper()
	a.Settle()
	a.now.Add(d.Milliseconds())
	a.Settle()
}

// Jump moves the clock and waits for nothing: for when a job hangs, or Belfry is stopped.
func (a *App) Jump(d time.Duration) {
	a.now.Add(d.Milliseconds())
	a.Jobs.Sweep()
}

// AdvanceTo advances to "2026-03-09 09:00", or to the next "09:00", in the zone that At named.
func (a *App) AdvanceTo(moment string) {
	a.T.Helper()
	now, isTimeOfDay := a.Now(), len(moment) == len("15:04")
	if isTimeOfDay {
		moment = now.Format("2006-01-02 ") + moment
	}
	then, err := time.ParseInLocation("2006-01-02 15:04", moment, a.zone)
	a.Must(err)
	if isTimeOfDay && !then.After(now) {
		then = then.AddDate(0, 0, 1)
	}
	a.Advance(then.Sub(now))
}

// AdvanceDays passes time in steps, so that batches close and a chore sees what another has deleted.
func (a *App) AdvanceDays(days int) {
	a.T.Helper()
	const day = 24 * time.Hour
	a.Advance(day / 4)
	a.Advance(time.Duration(days-1) * day)
	a.Advance(day / 4)
	a.Advance(day / 2)
}

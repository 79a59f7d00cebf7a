package chat

import (
	"time"

	"belfry/app/model"
)

// Pace is a service's rate limit for one address: Burst messages at once, and then one in each interval of Every.
//
// Whoever sends keeps one time for each address, at which its whole burst is free again.
type Pace struct {
	Burst int
	Every time.Duration
}

// Spend is that time after one more message has been sent at now.
func (p Pace) Spend(freeAt, now model.Time) model.Time { return max(freeAt, now).Add(p.Every) }

// Next is the earliest time for the next message.
func (p Pace) Next(freeAt model.Time) model.Time {
	return max(0, freeAt.Add(-time.Duration(p.Burst-1)*p.Every))
}

// WaitUntil is that time if the service has asked for no message before until.
// Messages then go on at the steady rate, since a burst would meet the limit again.
func (p Pace) WaitUntil(freeAt, until model.Time) model.Time {
	return max(freeAt, until.Add(time.Duration(p.Burst-1)*p.Every))
}

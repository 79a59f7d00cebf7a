package rules

import "time"

// BreakerFailures is how many failures in a row make Belfry stop trying each
// delivery and probe the webhook instead.
const BreakerFailures = 10

// Backoff is the first retry's delay, from which every channel's retry schedule follows.
type Backoff time.Duration

// Ceiling is the longest wait between two attempts.
func (b Backoff) Ceiling() time.Duration { return 720 * time.Duration(b) }

// Probe is how often a destination that is down is tried.
func (b Backoff) Probe() time.Duration { return 12 * time.Duration(b) }

// Delay is the wait after a delivery's nth failure: the base, then three times
// as long each time up to the ceiling. jitter, from 0 to 1, spreads it by 20%
// either way, so that what failed together does not come back together. A
// longer wait that the receiver asked for is honoured, up to the ceiling.
func (b Backoff) Delay(failures int, jitter float64, asked time.Duration) time.Duration {
	delay := time.Duration(b)
	for n := 1; n < failures && delay < b.Ceiling(); n++ {
		delay *= 3
	}
	spread := time.Duration(float64(min(delay, b.Ceiling())) * (0.8 + 0.4*jitter))
	return min(max(spread, asked), b.Ceiling())
}

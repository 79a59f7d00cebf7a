package rules_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"belfry/app/rules"
)

func TestRetriesTripleUpToAnHour(t *testing.T) {
	t.Parallel()
	backoff := rules.Backoff(5 * time.Second)
	for i, seconds := range []float64{5, 15, 45, 135, 405, 1215, 3600, 3600} {
		if got := backoff.Delay(i+1, 0.5, 0); got.Seconds() != seconds {
			t.Errorf("after failure %d the delay is %v, want %v s", i+1, got, seconds)
		}
	}
	if got := backoff.Probe(); got != time.Minute {
		t.Errorf("probes come every %v, want a minute", got)
	}
}

func TestJitterIsAFifthEitherWay(t *testing.T) {
	t.Parallel()
	backoff := rules.Backoff(5 * time.Second)
	low, high := backoff.Delay(1, 0, 0), backoff.Delay(1, 1, 0)
	if low.Round(time.Millisecond) != 4*time.Second || high.Round(time.Millisecond) != 6*time.Second {
		t.Errorf("the first delay runs from %v to %v, want 4s to 6s", low, high)
	}
}

func TestRetryAfterIsHonouredUpToTheCeiling(t *testing.T) {
	t.Parallel()
	backoff := rules.Backoff(5 * time.Second)
	rapid.Check(t, func(t *rapid.T) {
		asked := time.Duration(rapid.Int64Range(-10, 1e6).Draw(t, "seconds")) * time.Second
		got := backoff.Delay(rapid.IntRange(1, 1e6).Draw(t, "failures"), rapid.Float64Range(0, 1).Draw(t, "jitter"), asked)
		if got > time.Hour || got < min(asked, time.Hour) || got < 4*time.Second {
			t.Fatalf("asked for %v, waits %v", asked, got)
		}
	})
}

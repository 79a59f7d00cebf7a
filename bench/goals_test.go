//go:build bench

package bench

import "fmt"

// goal is what a figure must reach, and what it should then aim for. Either may be 0, for none.
type goal struct {
	reach, aim float64
	isFloor    bool // more is better
	place      int  // in the first table, from 1
}

var noGoal goal

// atMost is a goal that has no place in the first table.
func atMost(limit float64) goal { return goal{reach: limit} }

// atLeast is the same for a figure where more is better.
func atLeast(limit float64) goal { return goal{reach: limit, isFloor: true} }

// The goals of the first table, in its order.
var (
	latencyGoal       = goal{place: 1, reach: 50, isFloor: true}
	bareLatencyGoal   = goal{place: 2, aim: 2}
	throughputGoal    = goal{place: 3, reach: 15, aim: 30, isFloor: true}
	backlogGoal       = goal{place: 4, reach: 33, aim: 50, isFloor: true}
	fanOutGoal        = goal{place: 5, reach: 30, aim: 100, isFloor: true}
	rulesGoal         = goal{place: 6, reach: 2, aim: 1.2}
	relayGoal         = goal{place: 7, reach: 3, aim: 1.5}
	filterGoal        = goal{place: 8, reach: 10, aim: 3}
	savedViewGoal     = goal{place: 9, reach: 10, aim: 3}
	badgeGoal         = goal{place: 10, reach: 2, aim: 1}
	tokenlessGoal     = goal{place: 11, reach: 2, aim: 1}
	waitingMailGoal   = goal{place: 12, reach: 12, aim: 10}
	firstEventGoal    = goal{place: 13, reach: 5000, aim: 1000}
	quietSyncGoal     = goal{place: 14, reach: 300, aim: 50}
	teamRequestGoal   = goal{place: 15, reach: 3, aim: none}
	syncWaitGoal      = goal{place: 16, reach: 100, aim: 20}
	deletionWaitGoal  = goal{place: 17, reach: 100, aim: 20}
	quietPollGoal     = goal{place: 18, reach: 2, aim: 1}
	changedThreadGoal = goal{place: 19, reach: 5, aim: 3}
	syncMemoryGoal    = goal{place: 20, reach: 256, aim: 128}
	bodiesMemoryGoal  = goal{place: 21, reach: 256, aim: 128}
	hangingMemoryGoal = goal{place: 22, reach: 256, aim: 128}
	tabsMemoryGoal    = goal{place: 23, reach: 256, aim: 128}
	idleMemoryGoal    = goal{place: 24, reach: 100.0 / 6, aim: 100.0 / 8} // a sixth and an eighth
)

// none is a limit of zero, since 0 stands for no limit.
const none = -1

func (g goal) isWorse(value, than float64) bool {
	if g.isFloor {
		return value < than
	}
	return value > max(than, 0)
}

func (g goal) isMissedBy(value float64) bool { return g.reach != 0 && g.isWorse(value, g.reach) }

// words says one of the goal's two limits.
func (g goal) words(limit float64, unit string) string {
	switch {
	case limit == 0:
		return ""
	case limit == none:
		return "none"
	case g.isFloor:
		return fmt.Sprintf("at least %.4g%s", limit, unit)
	default:
		return fmt.Sprintf("at most %.4g%s", limit, unit)
	}
}

//go:build bench

package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// row is one line of the final table.
type row struct {
	workload, belfry, beside, ratio, goal string
	isMet                                 bool
}

var table []row

func TestMain(m *testing.M) {
	code := m.Run()
	reportPeak()
	if len(table) > 0 {
		fmt.Println("\n| workload | Belfry | beside | ratio | goal |\n|---|---|---|---|---|")
	}
	for _, r := range table {
		fmt.Println(r)
	}
	os.Exit(code)
}

func (r row) String() string {
	if !r.isMet {
		r.goal += " (**missed**)"
	}
	return "| " + strings.Join([]string{r.workload, r.belfry, r.beside, r.ratio, r.goal}, " | ") + " |"
}

func report(r row) {
	table = append(table, r)
	fmt.Println(r)
}

// reportSooner compares a time with Gitea's.
func reportSooner(workload string, belfry, gitea time.Duration, goal float64) {
	ratio := float64(gitea) / float64(belfry)
	report(row{workload, span(belfry), "Gitea " + span(gitea), fmt.Sprintf("%.0f times sooner", ratio), fmt.Sprintf("%g times", goal), ratio >= goal})
}

// reportCost compares a time with a base that it should not exceed by more than a factor.
func reportCost(workload string, took time.Duration, baseName string, base time.Duration, goal float64) {
	ratio := float64(took) / float64(base)
	report(row{workload, span(took), baseName + " " + span(base), fmt.Sprintf("%.2f times as long", ratio), fmt.Sprintf("at most %g", goal), ratio <= goal})
}

// reportAside is reportCost for a figure that has no goal.
func reportAside(workload string, took time.Duration, baseName string, base time.Duration) {
	report(row{workload, span(took), baseName + " " + span(base), fmt.Sprintf("%.2f times as long", float64(took)/float64(base)), "", true})
}

func span(d time.Duration) string {
	switch ms := float64(d) / float64(time.Millisecond); {
	case ms < 10:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	default:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// median measures several times, after once to warm up.
func median(times int, measure func() time.Duration) time.Duration {
	measure()
	results := make([]time.Duration, times)
	for i := range results {
		results[i] = measure()
	}
	slices.Sort(results)
	return results[times/2]
}

// alternate is median for two measures, taken in turns so that they share the machine's moods.
func alternate(times int, a, b func() time.Duration) (time.Duration, time.Duration) {
	var others []time.Duration
	first := median(times, func() time.Duration {
		others = append(others, b())
		return a()
	})
	others = others[1:]
	slices.Sort(others)
	return first, others[times/2]
}

//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	http.DefaultClient.Timeout = patience // The stand-ins for the forges send their webhooks with it.
	code := m.Run()
	reportPeak()
	printTables()
	removeAged()
	os.Exit(code)
}

// figure is a measurement in words, and the value that its goal judges.
type figure struct {
	belfry, beside, ratio string
	value                 float64
	unit                  string // written after the goal's limits
}

// sooner compares a time with Gitea's.
func sooner(belfry, gitea time.Duration) figure {
	ratio := float64(gitea) / float64(belfry)
	return figure{span(belfry), "Gitea " + span(gitea), fmt.Sprintf("%.0f times sooner", ratio), ratio, " times"}
}

// cost compares a time with a base that it should stay close to.
func cost(took time.Duration, baseName string, base time.Duration) figure {
	ratio := float64(took) / float64(base)
	return figure{span(took), baseName + " " + span(base), fmt.Sprintf("%.2f times as long", ratio), ratio, " times"}
}

func duration(took time.Duration, beside string) figure {
	return figure{belfry: span(took), beside: beside, value: took.Seconds() * 1000, unit: " ms"}
}

func number(n int, beside string) figure {
	return figure{belfry: strconv.Itoa(n), beside: beside, value: float64(n)}
}

func memory(mebibytes float64, beside string) figure {
	return figure{belfry: fmt.Sprintf("%.0f MiB", mebibytes), beside: beside, value: mebibytes, unit: " MiB"}
}

// share compares two amounts, each written by the format.
func share(format string, belfry float64, baseName string, base float64) figure {
	percent := 100 * belfry / base
	return figure{fmt.Sprintf(format, belfry), baseName + " " + fmt.Sprintf(format, base), fmt.Sprintf("%.1f%% of it", percent), percent, "%"}
}

func span(d time.Duration) string {
	switch ms := float64(d) / float64(time.Millisecond); {
	case ms < 1:
		return fmt.Sprintf("%.2f ms", ms)
	case ms < 10:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	default:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
}

// section is the heading of one of the tables that end a run.
type section string

const (
	webhooksSection section = "Webhooks and the relay"
	fanOutSection   section = "Fan-out, mail and chat"
	inboxSection    section = "A large inbox"
	waitingSection  section = "One person's backlog"
	orgSection      section = "A large organization"
	tokensSection   section = "Own tokens"
	strainSection   section = "Under strain"
)

var sections = []section{webhooksSection, fanOutSection, inboxSection, waitingSection, orgSection, tokensSection, strainSection}

type row struct {
	section  section
	workload string
	figure
	goal goal
}

func (r row) String() string {
	reach := r.goal.words(r.goal.reach, r.unit)
	if r.goal.isMissedBy(r.value) {
		reach += " (**missed**)"
	}
	return "| " + strings.Join([]string{r.workload, r.belfry, r.beside, r.ratio, reach, r.goal.words(r.goal.aim, r.unit)}, " | ") + " |"
}

var measured struct {
	sync.Mutex
	rows []row
}

// report prints a row at once, so that a run that is cut short keeps its figures.
func (s section) report(workload string, f figure, g goal) {
	measured.Lock()
	defer measured.Unlock()
	r := row{s, workload, f, g}
	measured.rows = append(measured.rows, r)
	fmt.Println(r)
}

// printTables puts the worst case of each main goal in the first table, and every other row in its section's.
func printTables() {
	worst := map[goal]row{}
	for _, r := range measured.rows {
		if other, ok := worst[r.goal]; r.goal.place > 0 && (!ok || r.goal.isWorse(r.value, other.value)) {
			worst[r.goal] = r
		}
	}
	var first []row
	others := map[section][]row{}
	for _, r := range measured.rows {
		if worst[r.goal] == r {
			first = append(first, r)
		} else {
			others[r.section] = append(others[r.section], r)
		}
	}
	slices.SortFunc(first, func(a, b row) int { return cmp.Compare(a.goal.place, b.goal.place) })
	printTable("The main goals, each by its worst case", first)
	for _, s := range sections {
		printTable(string(s), others[s])
	}
}

func printTable(heading string, rows []row) {
	if len(rows) == 0 {
		return
	}
	fmt.Printf("\n## %s\n\n| workload | Belfry | beside | ratio | reach | aim for |\n|---|---|---|---|---|---|\n", heading)
	for _, r := range rows {
		fmt.Println(r)
	}
}

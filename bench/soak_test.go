//go:build bench

package bench

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/config"
	"belfry/app/hub/account"
	"belfry/app/server"
	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

const yearWeeks = 52

var soakWeeks = flag.Int("weeks", yearWeeks, "how many weeks TestSoak simulates, from 6 to 52")

// soakedBelfry runs in this process, so that its clock can be moved. It does not wait for the disk.
type soakedBelfry struct {
	*server.Belfry
	t         *testing.T
	path, url string
	api       rig.Client
	clock     atomic.Int64
}

func (b *soakedBelfry) now() time.Time { return time.UnixMilli(b.clock.Load()).UTC() }

func (b *soakedBelfry) advanceTo(moment time.Time) {
	rig.Must(b.t, b.Jobs.Settle(b.t.Context()))
	b.clock.Store(moment.UnixMilli())
	b.Jobs.Sweep()
	rig.Must(b.t, b.Jobs.Settle(b.t.Context()))
}

func startSoak(t *testing.T, at time.Time, settings binary.Env) *soakedBelfry {
	b := &soakedBelfry{t: t, path: filepath.Join(t.TempDir(), "belfry.db")}
	b.clock.Store(at.UnixMilli())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	env := []string{"BELFRY_DB=" + b.path}
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	cfg, err := config.Load(env)
	rig.Must(t, err)
	// A shorter run keeps its history for a shorter time too, so that it can still see growth end.
	shorten := func(d time.Duration) time.Duration { return time.Duration(int64(d) * int64(*soakWeeks) / yearWeeks) }
	cfg.LogRetention, cfg.HistoryRetention = shorten(cfg.LogRetention), shorten(cfg.HistoryRetention)
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	ctx, stop := context.WithCancel(context.Background())
	b.Belfry, err = server.Open(ctx, server.Options{Config: cfg, Log: log, Clock: b.now, Throwaway: true})
	rig.Must(t, err)
	rig.Must(t, b.Start(ctx))
	served := make(chan error, 1)
	go func() { served <- b.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		rig.Must(t, <-served)
		rig.Must(t, b.Close())
	})
	b.url = "http://" + listener.Addr().String()
	b.api = b.addAccount(account.NewUser{Login: "root", Email: "root@example.com", IsAdmin: true})
	return b
}

// addAccount returns a client with a token of the new account's own.
func (b *soakedBelfry) addAccount(in account.NewUser) rig.Client {
	user, err := b.Hub.CreateUser(b.t.Context(), in)
	rig.Must(b.t, err)
	token, err := b.Hub.CreateToken(b.t.Context(), user, "soak")
	rig.Must(b.t, err)
	return rig.NewClient(b.t, b.url, token.Secret)
}

// level is a figure that must stop growing, give or take its slack.
type level struct {
	name         string
	value, slack float64
}

func (b *soakedBelfry) levels() []level {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	size := func(path string) float64 {
		info, err := os.Stat(path)
		rig.Must(b.t, err)
		return float64(info.Size()) / (1 << 20)
	}
	return []level{
		{"file, MiB", size(b.path), 0},
		{"WAL, MiB", size(b.path + "-wal"), 4},
		{"resident, MiB", usageOf(b.t, os.Getpid()).resident, 8},
		{"heap, MiB", float64(memory.HeapAlloc) / (1 << 20), 2},
		{"goroutines", float64(runtime.NumGoroutine()), 40}, // idle connections come and go
	}
}

// rowCounts shows a table that grows too slowly for the file's size to tell. It leaves out what Undo keeps,
// which is bounded by a number of lines for each person that some of the sample team do not reach in a year.
func rowCounts(file database) (levels []level) {
	for table := range strings.FieldsSeq(file.text("SELECT group_concat(name, ' ') FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('triages', 'triaged_lines')")) {
		levels = append(levels, level{"rows of " + table, float64(file.count(table)), 50})
	}
	return levels
}

// soak is a Belfry with those who use it and those whom it sends to.
type soak struct {
	*team
	owners         []*tokenOwner
	mail           *mailServer
	chat           *soakChat
	webhook, relay *receiver
}

func newSoak(t *testing.T, at time.Time) soak {
	s := soak{mail: startMailServer(t), chat: startSoakChat(t), webhook: healthyReceiver(t), relay: healthyReceiver(t)}
	env := s.mail.env()
	env["WEBHOOK_ALLOWED_HOSTS"] = s.webhook.Listener.Addr().String() + "," + s.relay.Listener.Addr().String()
	env["CHAT_ALLOWED_HOSTS"] = s.chat.Listener.Addr().String()
	env["BELFRY_POLL_INTERVAL"] = "10m" // The clock moves by hours, and at the default every poll would be a catch-up.
	b := startSoak(t, at, env)
	s.team = newTeam(b, s.chat)
	for _, kind := range forgetest.Kinds {
		s.owners = append(s.owners, newTokenOwner(b, kind))
	}
	b.api.Post("/api/orgs/acme@corp/hooks", rig.JSON{"url": s.webhook.URL, "events": []string{"*"}})
	b.api.Post("/api/orgs/acme@corp/hooks", rig.JSON{"url": s.relay.URL, "events": []string{"*"}, "content_type": "forge"})
	return s
}

// liveAWeek ends on Sunday morning, with nothing left to send.
func (s soak) liveAWeek(monday time.Time) {
	for day := range 7 {
		midnight := monday.AddDate(0, 0, day)
		if s.advanceTo(midnight); day >= 5 {
			continue
		}
		for hour := dayBegins; hour < dayEnds; hour++ {
			s.advanceTo(midnight.Add(time.Duration(hour) * time.Hour))
			s.workAnHour()
			for _, owner := range s.owners {
				owner.workAnHour()
			}
		}
		s.readInboxes()
	}
}

func (s soak) checkArrivals() {
	for _, c := range []struct {
		what string
		got  int64
		want int
	}{
		{"events at the webhook", s.webhook.count.Load(), s.events},
		{"of the forge's webhooks at the relay", s.relay.count.Load(), s.webhooks},
		{"review requests in chat", s.chat.requests.Load(), s.chatRequests},
		{"chat messages that a rule should have stopped", s.chat.silenced.Load(), 0},
	} {
		if c.got != int64(c.want) {
			s.t.Fatalf("%d %s, want %d", c.got, c.what, c.want)
		}
	}
}

func TestSoak(t *testing.T) {
	weeks := *soakWeeks
	if weeks < 6 || weeks > yearWeeks {
		t.Fatalf("-weeks is %d, and must be from 6 to %d", weeks, yearWeeks)
	}
	// The longest retention is over by week 28 of a year.
	steadyWeek := (weeks*32 + yearWeeks - 1) / yearWeeks
	monday := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	s := newSoak(t, monday)
	file := openDatabase(t, s.path)

	fmt.Print("| week | events so far | mails so far | chat messages so far |")
	for _, l := range s.levels() {
		fmt.Printf(" %s |", l.name)
	}
	fmt.Println("\n" + strings.Repeat("|---", 4+len(s.levels())) + "|")
	var steady []level
	for week := 1; week <= weeks; week++ {
		s.liveAWeek(monday.AddDate(0, 0, 7*(week-1)))
		s.checkArrivals()
		if week%4 == 0 || week == steadyWeek || week == weeks {
			fmt.Printf("| %d | %d | %d | %d |", week, s.events, s.mail.held.count.Load(), s.chat.messages.Load())
			for _, l := range s.levels() {
				fmt.Printf(" %.3g |", l.value)
			}
			fmt.Println()
		}
		if week == steadyWeek {
			steady = append(s.levels(), rowCounts(file)...)
		}
	}
	for i, end := range append(s.levels(), rowCounts(file)...) {
		if end.value > steady[i].value*1.05+end.slack {
			t.Errorf("%s: %.1f in week %d, and %.1f in week %d", end.name, steady[i].value, steadyWeek, end.value, weeks)
		}
	}
}

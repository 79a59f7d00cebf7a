//go:build bench

package bench

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/config"
	"belfry/app/hub/account"
	"belfry/app/server"
	"belfry/e2e/rig"
)

// soakedBelfry runs in this process, so that its clock can be moved. It does not wait for the disk.
type soakedBelfry struct {
	*server.Belfry
	t     *testing.T
	path  string
	api   rig.Client
	clock atomic.Int64
}

func (b *soakedBelfry) now() time.Time { return time.UnixMilli(b.clock.Load()).UTC() }

func (b *soakedBelfry) advanceTo(moment time.Time) {
	rig.Must(b.t, b.Jobs.Settle(b.t.Context()))
	b.clock.Store(moment.UnixMilli())
	b.Jobs.Sweep()
	rig.Must(b.t, b.Jobs.Settle(b.t.Context()))
}

func startSoak(t *testing.T, at time.Time, mail *mailServer, r *receiver) *soakedBelfry {
	b := &soakedBelfry{t: t, path: filepath.Join(t.TempDir(), "belfry.db")}
	b.clock.Store(at.UnixMilli())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	env := []string{"BELFRY_DB=" + b.path, "WEBHOOK_ALLOWED_HOSTS=" + r.Listener.Addr().String()}
	for name, value := range mail.env() {
		env = append(env, name+"="+value)
	}
	cfg, err := config.Load(env)
	rig.Must(t, err)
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
	admin, err := b.Hub.CreateUser(ctx, account.NewUser{Login: "root", Email: "root@example.com", IsAdmin: true})
	rig.Must(t, err)
	token, err := b.Hub.CreateToken(ctx, admin, "soak")
	rig.Must(t, err)
	b.api = rig.NewClient(t, "http://"+listener.Addr().String(), token.Secret)
	return b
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
		{"resident, MiB", mebibytes(b.t, os.Getpid(), "VmRSS"), 8},
		{"heap, MiB", float64(memory.HeapAlloc) / (1 << 20), 2},
		{"goroutines", float64(runtime.NumGoroutine()), 40}, // idle connections come and go
	}
}

func TestSoak(t *testing.T) {
	monday := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	mail, r := startMailServer(t), healthyReceiver(t)
	b := startSoak(t, monday, mail, r)
	w := newTeam(b)
	b.api.Post("/api/orgs/acme@corp/hooks", rig.JSON{"url": r.URL, "events": []string{"*"}})

	var byMonth [][]level // of four weeks
	began := time.Now()
	for day := range 52 * 7 {
		midnight := monday.AddDate(0, 0, day)
		b.advanceTo(midnight)
		if day%7 < 5 {
			for hour := dayBegins; hour < dayEnds; hour++ {
				b.advanceTo(midnight.Add(time.Duration(hour) * time.Hour))
				w.workAnHour()
			}
			w.readInboxes()
		}
		if day%28 == 27 {
			byMonth = append(byMonth, b.levels())
			fmt.Printf("week %d after %s: %d events, %d mails", (day+1)/7, span(time.Since(began)), w.events, mail.held.count.Load())
			for _, l := range byMonth[len(byMonth)-1] {
				fmt.Printf("; %s %.1f", l.name, l.value)
			}
			fmt.Println()
		}
	}
	if arrived := int(r.count.Load()); arrived != w.events {
		t.Errorf("%d of %d events reached the webhook", arrived, w.events)
	}
	// The longest retention is over by week 28.
	for i, end := range byMonth[12] {
		if earlier := byMonth[7][i]; end.value > earlier.value*1.05+end.slack {
			t.Errorf("%s: %.1f in week 32, and %.1f in week 52", end.name, earlier.value, end.value)
		}
	}
}

package apptest

import (
	"log/slog"
	"strings"
	"sync"
	"testing"
)

// logBook keeps what Belfry logs.
type logBook struct {
	mu             sync.Mutex
	text           strings.Builder
	errorsExpected bool
}

func (l *logBook) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *logBook) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(l, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func (l *logBook) check(t testing.TB) {
	for line := range strings.Lines(l.String()) {
		if strings.Contains(line, "level=ERROR") && !l.errorsExpected {
			t.Errorf("Belfry logged: %s", line)
		}
	}
}

// Log is all that Belfry has logged.
func (a *App) Log() string { return a.log.String() }

// ExpectErrors lets Belfry log errors without failing the test.
func (a *App) ExpectErrors() { a.log.errorsExpected = true }

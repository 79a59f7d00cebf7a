package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestOrdinaryVariationsAreRead(t *testing.T) {
	t.Parallel()
	c, err := Load([]string{"BELFRY_BASE_URL= HTTPS://Belfry.example.com/ ", "BELFRY_BATCH_QUIET= 2M ", "BELFRY_BATCH_MAX=", "BELFRY_ADDR= ", "BELFRY_LOG_RETENTION=7d"})
	if err != nil {
		t.Fatal(err)
	}
	if c.BaseURL != "https://belfry.example.com" || c.BatchQuiet != 2*time.Minute || c.BatchMax != 30*time.Minute || c.Addr != "127.0.0.1:8080" ||
		c.LogRetention != 168*time.Hour {
		t.Errorf("got %+v", c)
	}
}

func TestABadValueNamesItsVariable(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]string{
		"BELFRY_ADDR=8080":                                "BELFRY_ADDR",
		"BELFRY_ADDR=:99999":                              "BELFRY_ADDR",
		"BELFRY_BASE_URL=belfry.example.com":              "BELFRY_BASE_URL",
		"BELFRY_BASE_URL=https://example.com/b":           "BELFRY_BASE_URL",
		"BELFRY_ADDR=127.0.0.1:":                          "BELFRY_ADDR",
		"BELFRY_BASE_URL=https://example.com:99999":       "BELFRY_BASE_URL",
		"BELFRY_CLIENT_IP_HEADER=X-Real-IP: $remote_addr": "BELFRY_CLIENT_IP_HEADER",
		"BELFRY_RETRY_BASE=100000h":                       "BELFRY_RETRY_BASE",
		"BELFRY_HISTORY_RETENTION=2000000h":               "BELFRY_HISTORY_RETENTION",
		"LITESTREAM_REPLICA_URL=my-bucket":                "LITESTREAM_REPLICA_URL",
		"BELFRY_POLL_INTERVAL=25h":                        "BELFRY_POLL_INTERVAL",
		"BELFRY_RETRY_BASE=5":                             "BELFRY_RETRY_BASE",
		"BELFRY_SWEEP_INTERVAL=-1m":                       "BELFRY_SWEEP_INTERVAL",
		"BELFRY_SECRET_KEY=short":                         "BELFRY_SECRET_KEY",
		"LITESTREAM_REPLICA_URL=file:///backup":           "BELFRY_SECRET_KEY",
	} {
		if _, err := Load([]string{setting}); err == nil || !strings.Contains(err.Error(), want+": ") {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func TestTheKeyIsMadeOnceAndKeptPrivate(t *testing.T) {
	t.Parallel()
	c := Config{DB: filepath.Join(t.TempDir(), "belfry.db")}
	first, err := c.Key(false)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := c.Key(false); again != first {
		t.Error("the key changed")
	}
	if info, err := os.Stat(c.KeyFile()); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("key file: %v, %v", info, err)
	}
}

func TestTheManualHasEveryVariableWithItsDefault(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(manual), "## Settings")
	for field := range reflect.TypeFor[Config]().Fields() {
		name, value := field.Tag.Get("env"), field.Tag.Get("envDefault")
		_, rest, found := strings.Cut(table, "`"+name+"`")
		if row, _, _ := strings.Cut(rest, "\n"); !found || !strings.Contains(row, value) {
			t.Errorf("docs/operations.md lacks %s, or its default %q", name, value)
		}
	}
}

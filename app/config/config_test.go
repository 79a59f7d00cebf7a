package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestOrdinaryVariationsAreRead(t *testing.T) {
	t.Parallel()
	c, err := Load([]string{"BELFRY_BASE_URL= HTTPS://Belfry.example.com/ ", "BELFRY_BATCH_QUIET= 2M ", "BELFRY_BATCH_MAX=", "BELFRY_ADDR= "})
	if err != nil {
		t.Fatal(err)
	}
	if c.BaseURL != "https://belfry.example.com" || c.BatchQuiet != 2*time.Minute || c.BatchMax != 30*time.Minute || c.Addr != "127.0.0.1:8080" {
		t.Errorf("got %+v", c)
	}
}

func TestABadValueNamesItsVariable(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]string{
		"BELFRY_ADDR=8080":                      "BELFRY_ADDR",
		"BELFRY_ADDR=:99999":                    "BELFRY_ADDR",
		"BELFRY_BASE_URL=belfry.example.com":    "BELFRY_BASE_URL",
		"BELFRY_BASE_URL=https://example.com/b": "BELFRY_BASE_URL",
		"BELFRY_RETRY_BASE=5":                   "BELFRY_RETRY_BASE",
		"BELFRY_SWEEP_INTERVAL=-1m":             "BELFRY_SWEEP_INTERVAL",
		"BELFRY_SECRET_KEY=short":               "BELFRY_SECRET_KEY",
		"LITESTREAM_REPLICA_URL=file:///backup": "BELFRY_SECRET_KEY",
	} {
		if _, err := Load([]string{setting}); err == nil || !strings.HasPrefix(err.Error(), want+": ") {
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

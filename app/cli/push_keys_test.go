package cli_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestPushKeysPrintsAPairThatBelfryAccepts(t *testing.T) {
	t.Parallel()
	printed := belfry(t, nil, "push-keys")
	keys := strings.Fields(printed.stdout)
	if len(keys) != 2 || !strings.HasPrefix(keys[0], "VAPID_PUBLIC_KEY=") || !strings.Contains(printed.stderr, "cut off every browser") {
		t.Fatalf("it printed %+v", printed)
	}
	database := "BELFRY_DB=" + filepath.Join(t.TempDir(), "belfry.db")
	create := []string{"admin", "create-user", "ann", "--email", "ann@example.com"}
	belfry(t, []string{database, keys[0]}, create...).want(t, 1, "VAPID_PRIVATE_KEY")
	belfry(t, []string{database, keys[0], keys[1]}, create...).want(t, 0, "http://")
}

package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"belfry/app/apptest"
)

func TestABackupOfARunningBelfryCanBeServed(t *testing.T) {
	t.Parallel()
	app, backup := apptest.New(t), filepath.Join(t.TempDir(), "monday's copy?.db")
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	belfry(t, app.Environ(), "backup", backup).want(t, 0, "keep BELFRY_SECRET_KEY safe")
	app.As("alice").OpenIssue("After the backup").Assign("bob")
	belfry(t, app.Environ(), "backup", backup).want(t, 1, "exists already")

	files, err := os.ReadDir(filepath.Dir(backup))
	app.Must(err)
	if file, err := os.Stat(backup); err != nil || file.Mode().Perm() != 0o600 || len(files) != 1 {
		t.Fatalf("want one file that is its owner's alone, got %v, %v", files, err)
	}
	app.SetEnv("BELFRY_DB", backup)
	app.Restart()
	app.WantInbox("bob", "alice asked you to review #1: Add rate limits")
}

func TestCommandsThatNeedADatabaseCreateNone(t *testing.T) {
	t.Parallel()
	app, folder := apptest.New(t, apptest.Empty()), t.TempDir()
	app.SetEnv("BELFRY_DB", filepath.Join(folder, "typo.db"))
	belfry(t, app.Environ(), "backup", filepath.Join(folder, "copy.db")).want(t, 1, "BELFRY_DB")
	belfry(t, app.Environ(), "admin", "token", "ann").want(t, 1, "BELFRY_DB")
	belfry(t, app.Environ(), "admin", "password-link", "ann").want(t, 1, "BELFRY_DB")
	belfry(t, app.Environ(), "doctor").want(t, 0, "There is no "+folder)
	if files, err := os.ReadDir(folder); err != nil || len(files) > 0 {
		t.Errorf("the folder holds %v, %v", files, err)
	}
}

package db

import (
	"errors"
	"io/fs"
	"os"
	"testing"
	"time"
)

func TestReadsAndWritesGoOnWhileCachesExpire(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	go d.expireCaches(time.Millisecond)
	for deadline := time.Now().Add(time.Minute); d.readers.Stats().MaxLifetimeClosed < 3; {
		if err := d.Check(t.Context()); err != nil || time.Now().After(deadline) {
			t.Fatalf("%+v, %v", d.readers.Stats(), err)
		}
	}
}

func TestANewReaderDoesNotCreateAFileThatWasDeleted(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	if err := os.Remove(d.path); err != nil {
		t.Fatal(err)
	}
	_, readErr := d.HasUsers(t.Context())
	if _, err := os.Stat(d.path); readErr == nil || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the read gave %v, and the file %v", readErr, err)
	}
}

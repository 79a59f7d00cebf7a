package apptest

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"testing"
)

// Main runs a package's tests, and lets each take over the database connections of an earlier one.
// A new connection parses the schema and compiles its statements again, which is half the cost of a short test.
// The rows are always replaced. It is not for tests that delete or replace the file under a running Belfry.
func Main(m *testing.M) {
	debug.SetGCPercent(400)
	var err error
	if homes.folder, err = os.MkdirTemp("", "belfry-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(homes.folder)
	m.Run()
}

var homes struct {
	sync.Mutex
	folder string // set by Main
	vacant []*home
}

// home is a database file, with the connections to it that outlive a Belfry.
type home struct {
	path string
	kept keptConnections
	// The inspector reads for the test, and the copier replaces the rows.
	inspector, copier *sql.DB
	// schemaVersion is that of the file when it was last filled. SQLite raises it with each change of the schema.
	schemaVersion uint32
	// isSpoiled keeps the next test from taking the home over.
	isSpoiled bool
}

// takeHome gives a test a home until it ends.
func takeHome(t testing.TB) *home {
	homes.Lock()
	defer homes.Unlock()
	var h *home
	switch last := len(homes.vacant) - 1; {
	case homes.folder == "":
		h = newHome(t.TempDir())
		h.isSpoiled = true
	case last >= 0:
		h, homes.vacant = homes.vacant[last], homes.vacant[:last]
	default:
		folder, err := os.MkdirTemp(homes.folder, "")
		if err != nil {
			t.Fatal(err)
		}
		h = newHome(folder)
	}
	t.Cleanup(func() {
		if t.Failed() || !h.isReusable() {
			if err := h.close(); err != nil {
				t.Error(err)
			}
			h.inspector.Close()
			h.copier.Close()
			return
		}
		homes.Lock()
		defer homes.Unlock()
		homes.vacant = append(homes.vacant, h)
	})
	return h
}

func newHome(folder string) *home {
	path := filepath.Join(folder, "belfry.db")
	return &home{path: path, inspector: openBeside(path), copier: openBeside(path)}
}

func (h *home) isReusable() bool {
	var version uint32
	return !h.isSpoiled && h.inspector.QueryRow("PRAGMA schema_version").Scan(&version) == nil && version == h.schemaVersion
}

// fill replaces the whole database with the bytes of another.
func (h *home) fill(database []byte) error {
	isNew := h.schemaVersion == 0
	if h.schemaVersion = schemaVersionOf(database); isNew {
		return os.WriteFile(h.path, database, 0o600)
	}
	if err := h.restore(database); err != nil {
		return err
	}
	// Some tests search the files for a text, which an earlier test may have left in the log.
	var isBusy bool
	var logged, copied int
	if err := h.inspector.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&isBusy, &logged, &copied); err != nil || !isBusy {
		return err
	}
	return errors.New("an earlier test is still reading the database")
}

// empty removes the database, to make room for one with another schema.
func (h *home) empty() error {
	h.schemaVersion, h.isSpoiled = 0, true
	return errors.Join(h.close(), os.RemoveAll(h.path))
}

// restore copies a database of the same schema over this one, while its connections stay open.
func (h *home) restore(database []byte) error {
	if err := copyDatabase(h.copier, database); err != nil {
		return err
	}
	// Copying raises the schema's version, which would have each connection parse the schema again.
	_, err := h.copier.Exec(fmt.Sprint("PRAGMA schema_version = ", h.schemaVersion))
	return err
}

// close closes every connection that is not in use. They open again when they are needed.
func (h *home) close() error {
	for _, pool := range []*sql.DB{h.inspector, h.copier} {
		pool.SetMaxIdleConns(0)
		pool.SetMaxIdleConns(2)
	}
	return h.kept.close()
}

// schemaVersionOf reads it from the header of a database file.
func schemaVersionOf(database []byte) uint32 { return binary.BigEndian.Uint32(database[40:]) }

package server_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// The files of a sample's folder.
const (
	databaseName = "database.sqlite.gz"
	keyName      = "sample.key"
	manifestName = "sample.json"
)

// sample is an installation as one release left it.
type sample struct {
	database []byte
	key      []byte
	manifest manifest
}

// manifest is what a test cannot learn from the database. Its secrets open nothing but the sample.
type manifest struct {
	Clock time.Time `json:"clock"`

	AdminToken   string `json:"admin_token"`
	BobsToken    string `json:"bobs_token"`
	BobsCookie   string `json:"bobs_cookie"`
	IdempotentID int64  `json:"idempotent_issue_id"`
	DanasUndoID  int64  `json:"danas_undo_id"`
	PasswordPath string `json:"password_path"`
	ConfirmPath  string `json:"confirm_path"`
	Unsubscribe  link   `json:"unsubscribe"`
	MentionsPull int64  `json:"mentions_pull_number"`
	ClosedIssue  int64  `json:"closed_issue_number"`

	Webhook waitingWebhook `json:"webhook"`
}

type link struct {
	Path     string `json:"path"`
	ThreadID int64  `json:"thread_id"`
}

type waitingWebhook struct {
	ID     int64  `json:"id"`
	URL    string `json:"url"`
	Secret string `json:"secret"`
	// Bodies holds the bytes of each waiting delivery, by its id.
	Bodies map[string]string `json:"bodies"`
}

func readSample(t *testing.T, folder string) (s sample) {
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(folder, name))
		must(t, err)
		return content
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(read(databaseName)))
	must(t, err)
	s.database, err = io.ReadAll(unzipped)
	must(t, err)
	s.key = read(keyName)
	must(t, json.Unmarshal(read(manifestName), &s.manifest))
	return s
}

// write refuses a folder that exists, since only the release itself can make its sample.
func (s sample) write(t *testing.T, folder string) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write(s.database)
	must(t, err)
	must(t, zipper.Close())
	text, err := json.MarshalIndent(s.manifest, "", "  ")
	must(t, err)

	must(t, os.Mkdir(folder, 0o755))
	for name, content := range map[string][]byte{databaseName: zipped.Bytes(), keyName: s.key, manifestName: append(text, '\n')} {
		must(t, os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
}

// databaseFile is the path of a new copy of the database.
func (s sample) databaseFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "belfry.db")
	must(t, os.WriteFile(path, s.database, 0o600))
	return path
}

// change writes a case into the sample that it lacks, before any migration.
func (s *sample) change(t *testing.T, statement string, args ...any) {
	path := s.databaseFile(t)
	conn, err := sql.Open("sqlite3", path)
	must(t, err)
	_, err = conn.Exec(statement, args...)
	must(t, errors.Join(err, conn.Close()))
	s.database, err = os.ReadFile(path)
	must(t, err)
}

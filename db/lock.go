package db

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// ErrInUse is the result of opening a database for a server while another server has it.
var ErrInUse = errors.New("another Belfry server is using this database, and two would send everything twice; stop that one first")

// serverLock keeps a second server off a database. The system releases it when
// the process ends, however it ends, so a file that is left behind means nothing.
// It is a file of its own, because closing any handle of the database file
// would drop SQLite's locks on that.
type serverLock struct{ file *os.File }

// takeServerLock locks the file that start.sh also looks at, whichever link leads to the database.
func takeServerLock(database string) (serverLock, error) {
	database, err := filepath.EvalSymlinks(database)
	if err != nil {
		return serverLock{}, err
	}
	file, err := os.OpenFile(database+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return serverLock{}, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		if errors.Is(err, syscall.EWOULDBLOCK) {
			err = ErrInUse
		}
		return serverLock{}, errors.Join(fmt.Errorf("%s: %w", database, err), file.Close())
	}
	return serverLock{file}, nil
}

// release unlocks before it closes, since a child process that is just starting shares the handle.
func (l serverLock) release() error {
	if l.file == nil {
		return nil
	}
	return errors.Join(syscall.Flock(int(l.file.Fd()), syscall.LOCK_UN), l.file.Close())
}

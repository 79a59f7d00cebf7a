package spool

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// SendTime is how long a sender has for a request. It begins anew after the sender was kept waiting.
const SendTime = time.Minute

// ErrDisk marks a failure that is the disk's, and not the sender's.
var ErrDisk = errors.New("keep a request's body on disk")

// Sender is a request's body, with the deadline of its connection.
type Sender interface {
	io.Reader
	SetReadDeadline(time.Time) error
}

// File is one body on disk. It has no name, so even a crash leaves nothing behind.
// Its key is only in memory, since a body holds texts that Belfry promises not to store.
type File struct {
	spool  *Spool
	sender Sender
	disk   *os.File
	key    cipher.Block

	// These are written under the spool's lock.
	size     int64
	awaited  time.Duration // how long the sender has taken over the current stretch
	isCutOff bool
}

// Take stores a body whose start has been read already, and waits for room if need be.
// It overwrites start, and uses it as its buffer. The caller must close the file.
func (s *Spool) Take(start []byte, rest Sender) (*File, error) {
	f := &File{spool: s, sender: rest}
	if err := f.create(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDisk, err)
	}
	if err := f.fill(start); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) create() (err error) {
	key := make([]byte, aes.BlockSize)
	rand.Read(key)
	if f.key, err = aes.NewCipher(key); err != nil {
		return err
	}
	if f.disk, err = os.CreateTemp(f.spool.dir, ".belfry-body-"); err != nil {
		return err
	}
	if err := os.Remove(f.disk.Name()); err != nil {
		return errors.Join(err, f.disk.Close())
	}
	return nil
}

// keystream starts at zero, which is safe because each key encrypts one body.
func (f *File) keystream() cipher.Stream { return cipher.NewCTR(f.key, make([]byte, aes.BlockSize)) }

func (f *File) fill(buffer []byte) error {
	keystream := f.keystream()
	var readErr error
	for n := len(buffer); ; n, readErr = f.spool.read(f, buffer) {
		isWhole := errors.Is(readErr, io.EOF)
		if readErr != nil && !isWhole {
			return readErr
		}
		if n > 0 && f.spool.reserve(f, int64(n)) && !isWhole {
			_ = f.sender.SetReadDeadline(time.Now().Add(SendTime)) // if the connection has ended, the next read says so
		}
		keystream.XORKeyStream(buffer[:n], buffer[:n])
		if _, err := f.disk.Write(buffer[:n]); err != nil {
			return fmt.Errorf("%w: %w", ErrDisk, err)
		}
		if isWhole {
			return nil
		}
	}
}

// Size is the body's length in bytes.
func (f *File) Size() int64 { return f.size }

// Load reads the body into memory.
func (f *File) Load() ([]byte, error) {
	body := make([]byte, f.size)
	if _, err := f.disk.ReadAt(body, 0); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDisk, err)
	}
	f.keystream().XORKeyStream(body, body)
	return body, nil
}

// Close frees the file's room.
func (f *File) Close() {
	_ = f.disk.Close() // nothing in it is needed any more
	f.spool.release(f)
}

package router

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"runtime"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"belfry/app/model"
	"belfry/app/web/router/spool"
)

const (
	// A body up to this size costs about as much as its connection does, and never waits.
	smallBody = 64 << 10
	// How many bytes of bodies up to model.MaxRequest are in memory at once. Reading one takes a few times its size.
	mediumBodies = 4 << 20
	// After a body of this size its garbage is collected, so that the next one reuses that memory.
	hugeBody = 8 << 20
)

// Bodies bounds the memory that all requests' bodies take together. A body that is not small first
// arrives whole in the spool, and only then waits for a share of memory, so a slow sender holds none.
type Bodies struct {
	spool *spool.Spool
	// These are apart so that no webhook waits for a page or a call of the API, and none of ordinary size for a very large one.
	requests, webhooks, largeWebhooks *semaphore.Weighted
}

// NewBodies makes the bounds for one server.
func NewBodies(disk *spool.Spool) *Bodies {
	return &Bodies{
		spool:    disk,
		requests: semaphore.NewWeighted(mediumBodies), webhooks: semaphore.NewWeighted(mediumBodies),
		largeWebhooks: semaphore.NewWeighted(model.MaxForgePayload),
	}
}

// body takes the place of a request's body. It reads nothing until it is asked, so a caller who is refused first costs nothing.
type body struct {
	bodies    *Bodies
	sender    sender
	isWebhook bool

	isLoaded bool
	content  []byte
	unread   bytes.Reader
	err      error
	share    *semaphore.Weighted // of which it holds len(content)
}

type sender struct {
	io.Reader
	*http.ResponseController
}

func (b *body) Read(into []byte) (int, error) {
	if _, err := b.whole(); err != nil {
		return 0, err
	}
	return b.unread.Read(into)
}

// Close does nothing, since the server closes the real body.
func (b *body) Close() error { return nil }

func (b *body) whole() ([]byte, error) {
	if !b.isLoaded {
		b.isLoaded, b.err = true, b.load()
		b.unread.Reset(b.content)
	}
	return b.content, b.err
}

func (b *body) load() error {
	start, err := io.ReadAll(io.LimitReader(b.sender, smallBody+1))
	if err != nil {
		return err
	}
	if len(start) <= smallBody {
		b.content = start
		return nil
	}
	file, err := b.bodies.spool.Take(start, b.sender)
	if err != nil {
		return err
	}
	defer file.Close()
	// The wait goes on if the sender leaves: a forge does not send a webhook again.
	share := b.shareFor(file.Size())
	if err := share.Acquire(context.Background(), file.Size()); err != nil {
		return err
	}
	if b.content, err = file.Load(); err != nil {
		share.Release(file.Size())
		return err
	}
	b.share = share
	return nil
}

func (b *body) shareFor(size int64) *semaphore.Weighted {
	switch {
	case !b.isWebhook:
		return b.bodies.requests
	case size <= model.MaxRequest:
		return b.bodies.webhooks
	default:
		return b.bodies.largeWebhooks
	}
}

// release gives back the body's share of memory, if it still has one.
func (b *body) release() {
	if b.share == nil {
		return
	}
	share, size := b.share, int64(len(b.content))
	b.share, b.content = nil, nil
	b.unread.Reset(nil)
	if size >= hugeBody {
		runtime.GC()
	}
	share.Release(size)
}

// end is called when the handler has returned. Nothing is read after that, since nobody would give its share back.
func (b *body) end() {
	b.release()
	b.isLoaded = true
}

// Body is the request's whole body. A large one may have to wait for its turn.
func (r *Request) Body() ([]byte, error) {
	content, err := r.content.whole()
	if err != nil {
		return nil, Unreadable(err, "the body cannot be read")
	}
	return content, nil
}

// SkipBody reads the body and keeps none of it. Many clients cannot see an answer that comes while they are still sending.
func (r *Request) SkipBody() error {
	if _, err := io.Copy(io.Discard, r.content.sender); err != nil {
		return Unreadable(err, "the body cannot be read")
	}
	return nil
}

// Unreadable is the error to answer with when reading a body has failed.
func Unreadable(err error, message string) error {
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge || errors.Is(err, spool.ErrDisk) {
		return err
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return echo.NewHTTPError(http.StatusRequestTimeout, "the body was sent too slowly")
	}
	return model.Refuse(model.KindUnreadable, "%s: %v", message, err)
}

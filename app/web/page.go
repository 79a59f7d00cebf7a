package web

import (
	"bytes"
	"compress/gzip"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"belfry/views"
)

const flashCookie = "belfry_flash"

// minGzipped is the size from which a page is compressed. A long list shrinks to a
// twentieth of its size, but a short page is not worth the compressor's memory.
const minGzipped = 32 << 10

// chrome is the frame of a page. It consumes the flash message, so call it only for a page that will be rendered.
func (r *request) chrome(title string, section views.Section) views.Chrome {
	c := views.Chrome{Title: title, Section: section, User: r.User(), Now: r.site.now(), Query: r.QueryParams()}
	if !r.isRefresh() {
		c.Flash = r.takeCookie(flashCookie)
	}
	if c.User.ID != 0 {
		var err error
		if c.Unread, err = r.site.inboxes.Badge(r.Ctx, c.User); err != nil {
			r.site.log.Error("counting unread lines failed", "error", err)
		}
	}
	return c
}

// partChrome is what a part of a page needs, which has no header or flash message.
func (r *request) partChrome() views.Chrome { return views.Chrome{User: r.User(), Now: r.site.now()} }

// flash sets a message for the next page to show, about what was just done.
func (r *request) flash(message string) { r.leaveCookie(flashCookie, message) }

// render buffers the whole component before it sends anything, so that a failure can still become an error page.
func (r *request) render(status int, component templ.Component) error {
	var page bytes.Buffer
	if err := component.Render(r.Ctx, &page); err != nil {
		return err
	}
	if page.Len() < minGzipped || !strings.Contains(r.Request().Header.Get("Accept-Encoding"), "gzip") {
		return r.HTMLBlob(status, page.Bytes())
	}
	r.Response().Header().Set("Content-Encoding", "gzip")
	r.Response().Header().Set("Content-Type", echo.MIMETextHTMLCharsetUTF8)
	r.Response().WriteHeader(status)
	compressed := gzip.NewWriter(r.Response())
	_, _ = page.WriteTo(compressed) // it fails only if the reader has gone
	_ = compressed.Close()
	return nil
}

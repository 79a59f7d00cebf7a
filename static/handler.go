package static

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

var textTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

var gzipped = sync.OnceValue(func() map[string][]byte {
	gzipped := map[string][]byte{}
	for name, content := range files() {
		if textTypes[path.Ext(name)] != "" {
			var packed bytes.Buffer
			writer := gzip.NewWriter(&packed)
			_, _ = writer.Write(content) // a buffer takes everything
			_ = writer.Close()
			gzipped[name] = packed.Bytes()
		}
	}
	return gzipped
})

// Handler serves the addresses that URL gives. A page drawn before an upgrade
// asks for an older version, and gets the current file without the long cache.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/static/"), "/")
		content, ok := files()[name]
		if !ok {
			http.NotFound(w, r)
			return
		}
		header := w.Header()
		header.Set("Cache-Control", "no-cache")
		if asked == version() {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		if packed, ok := gzipped()[name]; ok {
			header.Set("Content-Type", textTypes[path.Ext(name)])
			header.Add("Vary", "Accept-Encoding")
			if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
				header.Set("Content-Encoding", "gzip")
				content = packed
			}
		}
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}

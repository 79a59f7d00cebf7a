package forgetest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
)

// pageSize is tiny, so that most lists have a second page.
const pageSize = 2

// UseRealPages has every list honour the page size that a request asks for, so that a test can count requests.
func (f *Forge) UseRealPages() {
	defer f.lock()()
	f.hasRealPages = true
}

// page writes one page of a list. After a last tiny page that is full comes an empty one.
func (f *Forge) page(w http.ResponseWriter, r *http.Request, items []object) {
	if f.hasRealPages {
		f.write(w, append([]object{}, realPage(f, w.Header(), r, items, f.realPageSize(r))...))
		return
	}
	shown := pageOf(r, items, pageSize)
	if f.Kind == model.Gitea {
		w.Header().Set("X-Total-Count", strconv.Itoa(len(items)))
	} else if len(shown) == pageSize {
		w.Header().Set("Link", f.link(r, pageNumber(r)+1, "next"))
	}
	f.write(w, append([]object{}, shown...))
}

// realPageSize is what the request asks for, within the forge's limit.
func (f *Forge) realPageSize(r *http.Request) int {
	switch f.Kind {
	case model.Gitea:
		return askedSize(r, "limit", 30, 50)
	case model.GitLab:
		return askedSize(r, "per_page", 20, 100)
	default:
		return askedSize(r, "per_page", 30, 100)
	}
}

func askedSize(r *http.Request, key string, usual, most int) int {
	asked, _ := strconv.Atoi(r.FormValue(key))
	return min(cmp.Or(max(asked, 0), usual), most)
}

// realPage cuts a page out of a list, and sets the headers that the forge would.
func realPage[T any](f *Forge, header http.Header, r *http.Request, items []T, size int) []T {
	n, last := pageNumber(r), max(1, (len(items)+size-1)/size)
	if n < last {
		header.Set("Link", f.link(r, n+1, "next")+", "+f.link(r, last, "last"))
	}
	switch f.Kind {
	case model.Gitea:
		header.Set("X-Total-Count", strconv.Itoa(len(items)))
	case model.GitLab:
		header.Set("X-Total", strconv.Itoa(len(items)))
		header.Set("X-Total-Pages", strconv.Itoa(last))
		header.Set("X-Next-Page", map[bool]string{true: strconv.Itoa(n + 1)}[n < last])
	default:
	}
	return pageOf(r, items, size)
}

func pageNumber(r *http.Request) int {
	n, _ := strconv.Atoi(r.URL.Query().Get("page"))
	return max(n, 1)
}

func pageOf[T any](r *http.Request, items []T, size int) []T {
	n := pageNumber(r)
	return items[min((n-1)*size, len(items)):min(n*size, len(items))]
}

func (f *Forge) link(r *http.Request, page int, rel string) string {
	query := r.URL.Query()
	query.Set("page", strconv.Itoa(page))
	return fmt.Sprintf("<%s%s?%s>; rel=%q", f.URL, r.URL.EscapedPath(), query.Encode(), rel)
}

// tagged gives an answer an ETag, and is 304 instead if the request has that one.
func tagged(header http.Header, r *http.Request, answer any) any {
	tag := fmt.Sprintf(`"%.16x"`, sha256.Sum256([]byte(encode(answer))))
	header.Set("ETag", "W/"+tag)
	if strings.TrimPrefix(r.Header.Get("If-None-Match"), "W/") == tag {
		return reply{status: http.StatusNotModified}
	}
	return answer
}

// timeParam is zero if the request lacks it.
func timeParam(r *http.Request, key string) time.Time {
	at, _ := time.Parse(time.RFC3339, r.FormValue(key))
	return at
}

// isWithin tells whether a time is in the period that two of a request's parameters give, with both its ends.
func isWithin(r *http.Request, from, to string) func(time.Time) bool {
	start, end := timeParam(r, from), timeParam(r, to)
	return func(at time.Time) bool { return !at.Before(start) && (end.IsZero() || !at.After(end)) }
}

package forgetest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
)

// quota is what the forge says of a token's rate limit, until that is reset.
type quota struct {
	left, limit int
	resetsAt    time.Time
}

// LeaveQuota has GitHub and GitLab say that so much of a limit is left, for as long as RateLimitLasts. Gitea has no limit.
func (f *Forge) LeaveQuota(left, limit int) {
	defer f.lock()()
	f.quota = quota{left, limit, f.now().Add(RateLimitLasts)}
}

func (f *Forge) tellQuota(header http.Header) {
	if prefix := map[model.ForgeKind]string{model.GitHub: "X-RateLimit-", model.GitLab: "RateLimit-"}[f.Kind]; prefix != "" && f.now().Before(f.quota.resetsAt) {
		header.Set(prefix+"Limit", strconv.Itoa(f.quota.limit))
		header.Set(prefix+"Remaining", strconv.Itoa(f.quota.left))
		header.Set(prefix+"Reset", strconv.FormatInt(f.quota.resetsAt.Unix(), 10))
	}
}

// window is a number of requests that starts again after some time. With a limit of zero it allows any number.
type window struct {
	limit, used int
	endsAt      time.Time
}

func (w *window) isUsedUp(now time.Time, length time.Duration) bool {
	if !now.Before(w.endsAt) {
		w.used, w.endsAt = 0, now.Add(length)
	}
	return w.limit > 0 && w.used >= w.limit
}

// SetQuota gives Token on GitHub so many requests an hour, from now. The real number is 5,000.
func (f *Forge) SetQuota(limit int) {
	defer f.lock()()
	f.hourly = window{limit: limit}
}

// UseUpQuota spends what is left of this hour's requests, as another program with the same token might.
func (f *Forge) UseUpQuota() {
	defer f.lock()()
	f.hourly.isUsedUp(f.now(), time.Hour)
	f.hourly.used = f.hourly.limit
}

// Counted is how many requests with Token GitHub has counted so far. It does not count one that it answers with 304.
func (f *Forge) Counted() int {
	defer f.lock()()
	return f.counted
}

// LimitMemberLists has GitLab answer only so many requests for a project's members in a minute. The real number is 200.
func (f *Forge) LimitMemberLists(limit int) {
	defer f.lock()()
	f.listLimit = window{limit: limit}
}

func (f *Forge) takeListRequest() bool {
	isUsedUp := f.listLimit.isUsedUp(f.now(), time.Minute)
	f.listLimit.used++
	return !isUsedUp
}

// meter adds GitHub's ETags and rate limit to the answers for a team's token. An ETag holds only for the token that it was given to.
func (f *Forge) meter(w http.ResponseWriter, r *http.Request) {
	if f.Kind != model.GitHub || !strings.HasPrefix(r.URL.Path, "/api/") || f.ownTokenOf(r) != nil {
		f.dispatch(w, r)
		return
	}
	answer := httptest.NewRecorder()
	if f.hourly.isUsedUp(f.now(), time.Hour) {
		answer.Header().Set("Date", f.now().UTC().Format(http.TimeFormat))
		f.fail(answer, RateLimit)
	} else {
		f.dispatch(answer, r)
		tag := fmt.Sprintf(`W/"%.16x"`, sha256.Sum256(append([]byte(r.Header.Get("Authorization")), answer.Body.Bytes()...)))
		isTagged := r.Method == http.MethodGet && answer.Code == http.StatusOK
		if isTagged {
			answer.Header().Set("ETag", tag)
		}
		if isTagged && r.Header.Get("If-None-Match") == tag {
			answer.Code = http.StatusNotModified
			answer.Body.Reset()
			answer.Header().Del("Link")
		} else {
			f.counted, f.hourly.used = f.counted+1, f.hourly.used+1
		}
	}
	if f.hourly.limit > 0 {
		answer.Header().Set("X-RateLimit-Limit", strconv.Itoa(f.hourly.limit))
		answer.Header().Set("X-RateLimit-Remaining", strconv.Itoa(f.hourly.limit-f.hourly.used))
		answer.Header().Set("X-RateLimit-Reset", strconv.FormatInt(f.hourly.endsAt.Unix(), 10))
	}
	replay(w, answer)
}

func replay(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes()) // A caller that has gone away is no fault of the test.
}

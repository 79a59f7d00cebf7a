package forgetest

import (
	"net/http"
	"strconv"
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

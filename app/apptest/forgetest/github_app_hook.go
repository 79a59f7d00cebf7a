package forgetest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// attempt is an entry of an App's delivery log.
type attempt struct {
	id                int64
	guid, event, body string
	isRedelivery      bool
	at                time.Time
	code              int // zero if no answer came
}

// GitHub's ids for attempts are too large for a float64.
const firstAttemptID = 3_800_000_000_000_000_001

// relayURL is where the forge sends an installation's webhooks, so that they are signed and logged as the App's.
func (a *App) relayURL() string { return a.apps.f.URL + "/relay/" + formatID(a.ID) }

func (a *Apps) hookRoutes() {
	f := a.f
	a.pages.HandleFunc("POST /relay/{app}", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // The forge itself has sent it.
		unlock := f.lock()
		app := first(a.apps, func(app *App) bool { return isID(r, "app", app.ID) })
		unlock()
		app.deliver(&attempt{guid: rand.Text(), event: r.Header.Get("X-GitHub-Event"), body: string(body)})
	})
	config := func(r *http.Request, app *App) any {
		if app.isHookOff {
			return NotFound
		}
		var change struct{ URL, Secret string }
		_ = json.NewDecoder(r.Body).Decode(&change) // A GET has no body.
		app.hookURL, app.WebhookSecret = cmp.Or(change.URL, app.hookURL), cmp.Or(change.Secret, app.WebhookSecret)
		return object{"url": app.hookURL, "content_type": "json", "secret": "********", "insecure_ssl": "0"}
	}
	handle(f, "GET /api/v3/app/hook/config", signedBy, config)
	handle(f, "PATCH /api/v3/app/hook/config", signedBy, config)
	f.mux.HandleFunc("GET /api/v3/app/hook/deliveries", func(w http.ResponseWriter, r *http.Request) { signedBy(r).listAttempts(w, r) })
	handle(f, "POST /api/v3/app/hook/deliveries/{id}/attempts", signedBy, func(r *http.Request, app *App) any {
		earlier := first(app.loggedAttempts(), func(at *attempt) bool { return isID(r, "id", at.id) })
		if earlier == nil {
			return reply{http.StatusUnprocessableEntity, object{"message": "Validation Failed"}}
		}
		a.due = append(a.due, func() { app.deliver(earlier.again()) })
		return reply{http.StatusAccepted, object{}}
	})
}

func (at *attempt) again() *attempt {
	return &attempt{guid: at.guid, event: at.event, body: at.body, isRedelivery: true}
}

// loggedAttempts are those of the last three days, newest first.
func (a *App) loggedAttempts() []*attempt {
	return filter(backwards(a.attempts), func(at *attempt) bool { return a.apps.f.now().Sub(at.at) < 3*24*time.Hour })
}

// listAttempts pages by a cursor, which only the Link header gives.
func (a *App) listAttempts(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(cmp.Or(r.FormValue("per_page"), "30"))
	from, _ := strconv.ParseInt(strings.TrimPrefix(r.FormValue("cursor"), "v1_"), 10, 64)
	listed := filter(a.loggedAttempts(), func(at *attempt) bool { return from == 0 || at.id <= from })
	if len(listed) > size {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&cursor=v1_%d>; rel="next"`, a.apps.f.URL, r.URL.Path, size, listed[size].id))
		listed = listed[:size]
	}
	a.apps.f.write(w, each(listed, func(at *attempt) object {
		status := fmt.Sprint("Invalid HTTP Response: ", at.code)
		switch at.code {
		case 0:
			status = "failed to connect to host"
		case http.StatusOK:
			status = "OK"
		}
		return object{"id": at.id, "guid": at.guid, "delivered_at": at.at, "redelivery": at.isRedelivery, "status": status, "status_code": at.code, "event": at.event, "action": nil}
	}))
}

// deliver makes an attempt and logs it. Like GitHub, it does not try again.
func (a *App) deliver(at *attempt) {
	f := a.apps.f
	unlock := f.lock()
	url, secret, isOff := a.hookURL, a.WebhookSecret, a.isHookOff
	at.code, at.at = a.failsWith, f.second()
	unlock()
	if isOff {
		return
	}
	if at.code == 0 {
		at.code = at.post(url, secret)
	}
	defer f.lock()()
	at.id = firstAttemptID + int64(len(a.attempts))
	a.attempts = append(a.attempts, at)
}

func (at *attempt) post(url, secret string) (status int) {
	req, err := http.NewRequest(http.MethodPost, url, strings.NewReader(at.body))
	if err != nil {
		return 0
	}
	req.Close = true
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("X-GitHub-Event", at.event)
	req.Header.Set("X-GitHub-Delivery", at.guid)
	gitHub{}.sign(req.Header, []byte(at.body), secret)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0
	}
	res.Body.Close()
	return res.StatusCode
}

// FailDeliveries has a proxy answer each of the App's webhooks with a status, so that none arrives. Zero ends that.
func (a *App) FailDeliveries(status int) {
	defer a.apps.f.lock()()
	a.failsWith = status
}

// SetHook changes the webhook as on the App's settings page. An empty url or secret stays as it is.
func (a *App) SetHook(url, secret string, isActive bool) {
	defer a.apps.f.lock()()
	a.hookURL, a.WebhookSecret, a.isHookOff = cmp.Or(url, a.hookURL), cmp.Or(secret, a.WebhookSecret), !isActive
}

// RedeliverNewest is a press of "Redeliver" on the newest entry of the App's log.
func (a *App) RedeliverNewest() {
	unlock := a.apps.f.lock()
	newest := a.attempts[len(a.attempts)-1]
	unlock()
	a.deliver(newest.again())
}

// Redeliveries has the body of each webhook that was sent again, in order.
func (a *App) Redeliveries() (bodies []string) {
	defer a.apps.f.lock()()
	for _, at := range a.attempts {
		if at.isRedelivery {
			bodies = append(bodies, at.body)
		}
	}
	return bodies
}

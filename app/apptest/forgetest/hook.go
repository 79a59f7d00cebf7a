package forgetest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
)

type hook struct {
	id          int64
	org         *Org
	project     string // its id, for a GitLab project's hook
	url, secret string
	isActive    bool
}

// webhook is one request to a hook.
type webhook struct {
	event string
	body  object
}

// AddHook sends the organization's events to url, as if someone had set that up by hand.
func (o *Org) AddHook(url, secret string) {
	defer o.f.lock()()
	o.addHook(url, secret, true)
}

func (o *Org) addHook(url, secret string, isActive bool) *hook {
	h := &hook{id: o.f.nextID(), org: o, url: url, secret: secret, isActive: isActive}
	o.f.hooks = append(o.f.hooks, h)
	return h
}

func (o *Org) hooks() []*hook { return filter(o.f.hooks, func(h *hook) bool { return h.org == o }) }

// HookCount is how many hooks the organization has.
func (o *Org) HookCount() int {
	defer o.f.lock()()
	return len(o.hooks())
}

// DisableHooks switches the organization's hooks off.
func (o *Org) DisableHooks() {
	defer o.f.lock()()
	for _, h := range o.hooks() {
		h.isActive = false
	}
}

// DeleteHooks deletes the organization's hooks.
func (o *Org) DeleteHooks() {
	defer o.f.lock()()
	o.f.hooks = filter(o.f.hooks, func(h *hook) bool { return h.org != o })
}

// Unheard runs do while every webhook is lost, as when the receiver is down.
func (f *Forge) Unheard(do func()) {
	set := func(isSilent bool) {
		defer f.lock()()
		f.isSilent = isSilent
	}
	set(true)
	defer set(false)
	do()
}

// act changes the model, and then delivers what that gave. The receiver may call the API meanwhile.
func (f *Forge) act(org *Org, change func() []webhook) {
	f.t.Helper()
	for _, req := range f.requests(org, change) {
		res, err := http.DefaultClient.Do(req)
		if err != nil {
			f.t.Fatal(err)
		}
		res.Body.Close()
		if res.StatusCode/100 != 2 {
			f.t.Fatalf("%s answered %s", req.URL, res.Status)
		}
	}
}

func (f *Forge) requests(org *Org, change func() []webhook) []*http.Request {
	defer f.lock()()
	var requests []*http.Request
	for _, w := range change() {
		for _, h := range filter(org.hooks(), func(h *hook) bool { return h.isActive && !f.isSilent }) {
			body, _ := json.Marshal(w.body)
			req, err := http.NewRequest(http.MethodPost, h.url, bytes.NewReader(body))
			if err != nil {
				f.t.Fatal(err)
			}
			req.Header.Set("Content-Type", "application/json")
			req.Header.Set(f.dialect.eventHeader(), w.event)
			f.dialect.sign(req.Header, body, h.secret)
			requests = append(requests, req)
		}
	}
	return requests
}

func signature(body []byte, secret string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return hex.EncodeToString(mac.Sum(nil))
}

// hookOwner counts a project's hooks as its organization's.
func (f *Forge) hookOwner(r *http.Request) *Org {
	if repo := f.findRepo(r); repo != nil {
		return repo.org
	}
	return f.findOrg(r)
}

func (f *Forge) hookRoutes(path string, render func(*hook) object) {
	read := func(r *http.Request) (url, secret string, isActive bool) {
		var body struct {
			URL, Token string
			Active     bool
			Config     struct{ URL, Secret string }
		}
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			f.t.Errorf("%s: %v", r.URL, err)
		}
		return body.URL + body.Config.URL, body.Token + body.Config.Secret, body.Active || body.URL != ""
	}
	find := func(r *http.Request) *hook {
		return first(f.hooks, func(h *hook) bool { return isID(r, "hook", h.id) })
	}
	handle(f, "GET "+path, f.hookOwner, func(r *http.Request, o *Org) any {
		return each(filter(o.hooks(), func(h *hook) bool { return h.project == r.PathValue("repo") }), render)
	})
	handle(f, "POST "+path, f.hookOwner, func(r *http.Request, o *Org) any {
		h := o.addHook(read(r))
		h.project = r.PathValue("repo")
		return render(h)
	})
	handle(f, "PATCH "+path+"/{hook}", find, func(r *http.Request, h *hook) any {
		h.url, h.secret, h.isActive = read(r)
		return render(h)
	})
	handle(f, "DELETE "+path+"/{hook}", find, func(_ *http.Request, h *hook) any {
		f.hooks = filter(f.hooks, func(other *hook) bool { return other != h })
		return nil
	})
}

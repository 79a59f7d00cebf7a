package forgetest

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"belfry/app/model"
)

type hook struct {
	id          int64
	org         *Org
	project     string // its id, for a GitLab project's hook
	url, secret string
	createdAt   time.Time
	isActive    bool
	isByHand    bool     // it gets every event
	events      []string // as it asked for them. GitLab's are its switches that are on, such as note_events
}

// AddHook sends the organization's events to url, as if someone had set that up by hand.
func (o *Org) AddHook(url, secret string) {
	defer o.f.lock()()
	h := o.addHook()
	h.url, h.secret, h.isActive, h.isByHand = url, secret, true, true
}

func (o *Org) addHook() *hook {
	h := &hook{id: o.f.nextID(), org: o, createdAt: o.f.now()}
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

// AgeHooks leaves the organization's hooks with the events that an earlier Belfry asked for.
func (o *Org) AgeHooks() {
	defer o.f.lock()()
	for _, h := range o.hooks() {
		h.events, h.isByHand = o.f.dialect.olderEvents(), false
	}
}

// HookEvents lists the events of each of the organization's hooks, by the names in the forge's API.
func (o *Org) HookEvents() (lists [][]string) {
	defer o.f.lock()()
	for _, h := range o.hooks() {
		lists = append(lists, slices.Clone(h.events))
	}
	return lists
}

// TickOnHooks adds events to the organization's hooks, as someone would by hand.
func (o *Org) TickOnHooks(events ...string) {
	defer o.f.lock()()
	for _, h := range o.hooks() {
		h.events = slices.Concat(h.events, events)
	}
}

// LackEvents makes it a version without these events. GitHub rejects a hook that asks for one, and the others ignore it.
func (f *Forge) LackEvents(events ...string) {
	defer f.lock()()
	f.lackedEvents = events
}

// configure reads a request to create or change the hook, in any forge's shape. It tells whether the forge takes it.
func (h *hook) configure(r *http.Request) bool {
	var body struct {
		URL, Token string
		Active     bool
		Events     []string
		Config     struct{ URL, Secret string }
	}
	var fields object
	text, err := io.ReadAll(r.Body)
	if err := errors.Join(err, json.Unmarshal(text, &body), json.Unmarshal(text, &fields)); err != nil {
		h.org.f.t.Errorf("%s: %v", r.URL, err)
	}
	switches := filter(slices.Sorted(maps.Keys(fields)), func(name string) bool { return strings.HasSuffix(name, "_events") && fields[name] == true })
	f, asked, isEdit := h.org.f, slices.Concat(body.Events, switches), r.Method != http.MethodPost
	events := filter(asked, func(name string) bool { return !slices.Contains(f.lackedEvents, name) })
	switch {
	case f.Kind == model.GitHub && len(events) < len(asked):
		return false
	case f.Kind == model.Gitea && isEdit: // It cannot change the secret.
		h.events = events
	case f.Kind == model.GitLab && isEdit: // It leaves the other switches as they are, and revives no hook.
		h.url, h.secret, h.events = body.URL, body.Token, slices.Concat(h.events, events)
		return true
	default:
		h.url, h.secret, h.isActive = body.URL+body.Config.URL, body.Token+body.Config.Secret, body.Active || body.URL != ""
		h.events = events
	}
	h.isByHand = false
	return true
}

var invalidHook = reply{http.StatusUnprocessableEntity, object{"message": "Validation Failed", "documentation_url": "https://docs.github.com/rest/orgs/webhooks"}}

// hookOwner counts a project's hooks as its organization's.
func (f *Forge) hookOwner(r *http.Request) *Org {
	if repo := f.findRepo(r); repo != nil {
		return repo.org
	}
	return f.findOrg(r)
}

func (f *Forge) hookRoutes(path string, render func(*hook) object) {
	find := func(r *http.Request) *hook {
		return first(f.hooks, func(h *hook) bool { return isID(r, "hook", h.id) })
	}
	handle(f, "GET "+path, f.hookOwner, func(r *http.Request, o *Org) any {
		return each(filter(o.hooks(), func(h *hook) bool { return h.project == r.PathValue("repo") }), render)
	})
	handle(f, "POST "+path, f.hookOwner, func(r *http.Request, o *Org) any {
		if f.refusesLocalHooks {
			return reply{http.StatusUnprocessableEntity, object{"error": "Invalid url given"}}
		}
		h := o.addHook()
		if !h.configure(r) {
			f.hooks = f.hooks[:len(f.hooks)-1]
			return invalidHook
		}
		h.project = r.PathValue("repo")
		return reply{http.StatusCreated, render(h)}
	})
	for _, method := range []string{"PATCH ", "PUT "} {
		handle(f, method+path+"/{hook}", find, func(r *http.Request, h *hook) any {
			if !h.configure(r) {
				return invalidHook
			}
			return render(h)
		})
	}
	handle(f, "DELETE "+path+"/{hook}", find, func(_ *http.Request, h *hook) any {
		f.hooks = filter(f.hooks, func(other *hook) bool { return other != h })
		return nil
	})
}

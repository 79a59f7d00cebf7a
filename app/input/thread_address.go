package input

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"belfry/app/model"
)

const maxAddress = 4096

// ThreadAddress is a thread as a pasted address names it.
type ThreadAddress struct {
	Host   string // as HostOf gives it; empty for a path or a short form
	Repo   string // the path up to the repository's name
	Kind   model.ThreadKind
	Number int64
	Tag    string         // a release's, in place of a number
	Page   string         // in place of a number: a part of the thread's address on its forge, in lower case
	ID     model.ThreadID // in place of all but the host, in the links of Belfry's inbox, push and mail
}

// Connection is the name after the @ in the path of a connected repository in Belfry, if there is one.
func (a ThreadAddress) Connection() string {
	owner, _, _ := strings.Cut(a.Repo, "/")
	_, name, _ := strings.Cut(owner, "@")
	return name
}

var (
	shortAddress    = regexp.MustCompile(`^/?([^\s/#!:]+(?:/[^\s/#!]+)+)\s*([#!])\s*(\d{1,18})$`)
	numberedAddress = regexp.MustCompile(`(?i)^(.+?/[^/]+?)(?:/-)?/(issues|work_items|pulls?|merge_requests|discussions|builds|commits|alerts|deployments|other)/(\d{1,18})(?:\W|$)`)
	commitAddress   = regexp.MustCompile(`(?i)^(.+?/[^/]+?)(?:/-)?/commits?/([0-9a-f]{7,64})(?:\W|$)`)
	pageOnForge     = regexp.MustCompile(`(?i)^(.+?/[^/]+?)/((security)/(?:dependabot|code-scanning|secret-scanning)/\d+|actions/runs/\d+)(?:\W|$)`)
	releaseAddress  = regexp.MustCompile(`(?i)^(.+?/[^/]+?)/(-/releases|releases/tag|releases)/(.+)$`)
	idAddress       = regexp.MustCompile(`(?i)^(?:notifications/(?:open|thread)/(\d{1,18})$|unsubscribe/\d+-(\d{1,18})-)`)
)

// kindsByWord has the kinds by what stands before the number in an address. Any other word means a pull request.
var kindsByWord = map[string]model.ThreadKind{
	"#": model.Issue, "issues": model.Issue, "work_items": model.Issue, "discussions": model.Discussion,
	"builds": model.Build, "commits": model.Commit, "alerts": model.Alert, "deployments": model.Deployment, "other": model.Other,
}

// wrappers are Belfry's pages that have a thread's address in their query, with the name of the parameter.
var wrappers = map[string]string{"login": "next", "notifications/history": "thread"}

// ParseThreadAddress reads the address of a thread's page, in Belfry or on a
// forge, any link to it that Belfry hands out, or a short form such as acme/api#12. What follows the number is dropped.
func ParseThreadAddress(field, text string) (ThreadAddress, error) {
	if err := atMost(field, text, maxAddress); err != nil {
		return ThreadAddress{}, err
	}
	// An address that is copied from a sentence brings its punctuation along.
	text = strings.Trim(OneLine(text), " <>\"'`().,;")
	if address, ok := pageAddress(text); ok {
		return address, nil
	}
	if m := shortAddress.FindStringSubmatch(text); m != nil {
		return numbered(ThreadAddress{}, m[1], m[2], m[3]), nil
	}
	return ThreadAddress{}, model.Invalid(field, "must be the address of an issue, a pull request or another thread, or a name such as acme/api#12")
}

func pageAddress(text string) (address ThreadAddress, ok bool) {
	first, _, _ := strings.Cut(text, "/")
	if isHost := strings.ContainsAny(first, ".:") || strings.EqualFold(first, "localhost"); isHost && !strings.HasSuffix(first, ":") {
		text = "//" + text
	}
	// A fragment need not be well formed, and says nothing of the thread.
	text, _, _ = strings.Cut(text, "#")
	u, err := url.Parse(text)
	if err != nil {
		return address, false
	}
	address.Host = HostOf(u)
	path := strings.Join(strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' }), "/")
	if parameter, wraps := wrappers[path]; wraps {
		inner, err := ParseThreadAddress(parameter, u.Query().Get(parameter))
		inner.Host = cmp.Or(inner.Host, address.Host)
		return inner, err == nil
	}
	if m := idAddress.FindStringSubmatch(path); m != nil {
		id, _ := strconv.ParseInt(m[1]+m[2], 10, 64) // the pattern allows only what fits
		address.ID = model.ThreadID(id)
		return address, id != 0
	}
	if m := numberedAddress.FindStringSubmatch(path); m != nil {
		return numbered(address, m[1], m[2], m[3]), true
	}
	m := releaseAddress.FindStringSubmatch(path)
	if m == nil {
		return unnumbered(address, path)
	}
	address.Repo, address.Kind = m[1], model.Release
	if address.Number, err = strconv.ParseInt(m[3], 10, 64); err != nil || !strings.EqualFold(m[2], "releases") {
		address.Number, address.Tag = 0, m[3]
	}
	return address, true
}

func numbered(address ThreadAddress, repo, word, digits string) ThreadAddress {
	address.Repo, address.Kind = repo, cmp.Or(kindsByWord[strings.ToLower(word)], model.Pull)
	address.Number, _ = strconv.ParseInt(digits, 10, 64) // the patterns allow only what fits
	return address
}

// unnumbered reads a forge's address of a commit, a security alert, or the run of a workflow that a deployment belongs to.
func unnumbered(address ThreadAddress, path string) (ThreadAddress, bool) {
	if m := commitAddress.FindStringSubmatch(path); m != nil {
		address.Repo, address.Kind, address.Page = m[1], model.Commit, "/commit/"+strings.ToLower(m[2])
		return address, true
	}
	m := pageOnForge.FindStringSubmatch(path)
	if m == nil {
		return address, false
	}
	address.Repo, address.Kind, address.Page = m[1], model.Deployment, "/"+strings.ToLower(m[2])+"/"
	if m[3] != "" {
		address.Kind = model.Alert
	}
	return address, true
}

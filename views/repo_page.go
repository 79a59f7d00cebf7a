package views

import (
	"net/url"
	"strconv"

	"belfry/app/model"
)

// RepoPage is a repository with one list of its threads.
type RepoPage struct {
	model.RepoOverview
	Kind    model.ThreadKind // none for all
	State   model.State      // open or closed, where the list has that choice
	Threads model.Page[model.ListedThread]
	Mutes   []model.Mute
	Address string
	IsPaged bool
}

// Filter is the threads that the page lists.
func (p RepoPage) Filter() model.ThreadFilter {
	kinds := model.ThreadKinds(p.Kind)
	switch {
	case p.Kind == 0:
		for _, kind := range model.ThreadKindList {
			kinds |= model.ThreadKinds(kind)
		}
		return model.ThreadFilter{Open: kinds, Ended: kinds}
	case !p.hasStates():
		return model.ThreadFilter{Open: kinds, Ended: kinds}
	case p.State == model.Open:
		return model.ThreadFilter{Open: kinds}
	default:
		return model.ThreadFilter{Ended: kinds}
	}
}

func (p RepoPage) hasStates() bool {
	return p.Kind == model.Issue || p.Kind == model.Pull || p.Kind == model.Discussion
}

// mayCreate tells whether the page offers to make a thread of a kind.
func (p RepoPage) mayCreate(kind model.ThreadKind) bool {
	return p.Repo.Local() && KindsWithForms.Has(kind) && (kind != model.Release || p.Permission >= model.Write)
}

func threadListPath(repo model.Repo, kind model.ThreadKind) string {
	if kind == 0 {
		return repo.Path()
	}
	return repo.Path() + "/" + wordsOfKind[kind].name
}

func (p RepoPage) url(state model.State, cursor int64) string {
	query := url.Values{}
	if state == model.Closed {
		query.Set("state", string(state))
	}
	if cursor != 0 {
		query.Set("cursor", strconv.FormatInt(cursor, 10))
	}
	return withQuery(threadListPath(p.Repo, p.Kind), query)
}

func (p RepoPage) pager() (newest, older string) {
	if p.IsPaged {
		newest = p.url(p.State, 0)
	}
	if p.Threads.Next != 0 {
		older = p.url(p.State, p.Threads.Next)
	}
	return newest, older
}

func (p RepoPage) tabs() []Link {
	tabs := []Link{{Href: p.Repo.Path(), Label: "All", Icon: "pulse", Current: p.Kind == 0}}
	open := map[model.ThreadKind]int{model.Issue: p.OpenIssues, model.Pull: p.OpenPulls, model.Discussion: p.OpenDiscussions, model.Build: p.OpenBuilds}
	for _, kind := range listedKinds {
		if !KindsWithForms.Has(kind) && !p.RareKinds.Has(kind) && p.Kind != kind {
			continue
		}
		words := wordsOfKind[kind]
		tabs = append(tabs, Link{Href: threadListPath(p.Repo, kind), Label: words.many, Icon: words.icon, Count: open[kind], Current: p.Kind == kind})
	}
	if p.Permission == model.Admin {
		tabs = append(tabs, Link{Href: p.Repo.Path() + "/webhooks", Label: "Webhooks", Icon: "webhook"}, Link{Href: EscalationPath(p.Repo), Label: "Escalation", Icon: "people"})
	}
	return tabs
}

func repoIcon(repo model.Repo) string {
	if repo.IsPrivate {
		return "lock"
	}
	return "repo"
}

// forgeHost names the site that a link to a forge leads to.
func forgeHost(link string) string {
	if u, err := url.Parse(link); err == nil && u.Host != "" {
		return u.Hostname()
	}
	return "the forge"
}

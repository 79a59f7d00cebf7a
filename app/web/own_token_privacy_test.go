package web_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
)

// Only bob's token brings these: an organization, a repository in the team's organization, a team, and the word in every title.
var personalWords = []string{"umbrella", "skunkworks", "cabal", "Moonshot"}

// addPersonalThreads gives the team a webhook for acme, and bob a token that brings more than that webhook has.
func addPersonalThreads(w connectiontest.World) (bob apptest.Client) {
	const secret = "a sample secret"
	nameForge(w)
	w.Admin().Patch(connectiontest.API, apptest.JSON{"secret": secret})
	w.Acme.AddHook(w.URL+"/hooks/corp", secret)
	w.Acme.Join("carol")
	w.Repo.Grant(forgetest.Member, "carol")
	w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "carol")
	w.Forge.Unheard(func() {
		w.Acme.Team("cabal", "bob")
		w.Repo.OpenPull("alice", "Moonshot engine", "").Ask("alice", "bob").AskTeam("alice", "cabal")
		for _, repo := range []*forgetest.Repo{w.Acme.Repo("skunkworks", true), w.Forge.Org("umbrella", "zed", "bob").Repo("lab", false)} {
			repo.Grant(forgetest.Member, "bob")
			repo.OpenPull("zed", "Moonshot fuel", "For @bob and @acme/cabal").Ask("zed", "bob").Ask("zed", "yan")
			repo.OpenIssue("zed", "Moonshot budget", "").Assign("zed", "bob")
			repo.Invite("zed", "bob")
		}
	})
	w.Advance(time.Minute)
	bob, _ = bobWithToken(w)
	pasteToken(w.SignIn("carol"), forgesPage, "token", w.Forge.Account("carol").Token().Secret)
	w.Advance(time.Minute)
	return bob
}

var (
	ownLink = regexp.MustCompile(`href="(/[^"#]*)`)
	// Filters multiply addresses, opening a line changes it, and the rest are no pages of an account.
	notCrawled = regexp.MustCompile(`^/static/|^/login|/open/|\?.*&|^/api/openapi`)
)

// crawl reads every page that links lead to from these.
func crawl(browser apptest.Client, queue ...string) map[string]apptest.Response {
	pages := map[string]apptest.Response{}
	for ; len(queue) > 0; queue = queue[1:] {
		if _, isSeen := pages[queue[0]]; isSeen {
			continue
		}
		pages[queue[0]] = browser.Try(http.MethodGet, queue[0], nil)
		for _, link := range ownLink.FindAllStringSubmatch(pages[queue[0]].Body, -1) {
			if address := html.UnescapeString(link[1]); !notCrawled.MatchString(address) {
				queue = append(queue, address)
			}
		}
	}
	return pages
}

var crawlStart = []string{
	"/notifications", "/notifications?q=o", "/repos?q=a", "/admin/connections", "/acme@corp/api", "/acme@corp/api/escalation", "/metrics",
	"/api/repos", "/api/user/reviews", apptest.Notifications, "/api/admin/connections",
	connectiontest.API + "/identities", connectiontest.API + "/organizations", connectiontest.API + "/inbound",
}

var personalPage = regexp.MustCompile(`^/(umbrella@corp/|acme@corp/skunkworks|acme@corp/api/pull/2$)`)

func TestNoPageShowsOthersWhatOnlyATokenBrought(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		bob := addPersonalThreads(w)
		bob.Get("/repos").Want(http.StatusOK, "umbrella/lab", "acme/skunkworks")
		bob.Get("/acme@corp/api").Want(http.StatusOK, "Moonshot engine")
		for _, login := range []string{"root", "carol"} {
			pages := crawl(w.SignIn(login), crawlStart...)
			pages["/acme@corp/api"].Want(http.StatusOK, "Add rate limits")
			for address, page := range pages {
				if i := slices.IndexFunc(personalWords, page.Says); i >= 0 {
					t.Errorf("%s shows %s %q", address, login, personalWords[i])
				}
			}
		}
	})
}

func TestThePagesOfWhatOnlyATokenBroughtOpenOnlyForItsOwner(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		var hidden []string
		for address, page := range crawl(addPersonalThreads(w), "/notifications") {
			page.Want(http.StatusOK)
			if personalPage.MatchString(address) {
				hidden = append(hidden, address)
			}
		}
		if len(hidden) < 5 {
			t.Fatalf("bob reaches only %q", hidden)
		}
		for _, other := range []apptest.Client{w.SignIn("root"), w.SignIn("carol")} {
			for _, address := range append(hidden, "/admin/orgs/umbrella@corp", "/orgs/umbrella@corp/webhooks") {
				other.Try(http.MethodGet, address, nil).Want(http.StatusNotFound).WantNot("Moonshot")
			}
			for _, line := range w.Inbox("bob").Items {
				opening := fmt.Sprint("/notifications/open/", line.ThreadID)
				other.Try(http.MethodGet, opening, nil).Want(http.StatusNotFound)
				explain(other, opening).WantNot("Moonshot")
			}
		}
	})
}

func TestNoCountIncludesWhatOnlyATokenBrought(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		const openPulls = `(?s)Pull requests.*?>(\d+)<`
		bob, root := addPersonalThreads(w), w.SignIn("root")
		w.Admin().Get(connectiontest.API+"/identities").WantNot("yan", "zed")
		root.Get("/admin/connections").Want(http.StatusOK, ">1 repo<")
		root.Get("/admin/orgs").Want(http.StatusOK, "acme@corp").WantNot("2 repos", "1 team")
		if roots, bobs := root.Get("/acme@corp/api").Find(openPulls), bob.Get("/acme@corp/api").Find(openPulls); roots != "1" || bobs != "1" {
			t.Errorf("root counts %s open pull requests and bob %s; each may read one", roots, bobs)
		}
	})
}

package personal_test

import (
	"bytes"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

// The names of what only a token brings. No page has them by chance.
const (
	secretOrg    = "skunkworks"
	secretRepo   = "zeppelin"
	secretAuthor = "ferdinand"
	secretTitle  = "Buy the airship"
	secretPage   = "/" + secretOrg + "@corp/" + secretRepo + "/pull/1"
)

// secretPull is a request to bob that also mentions carol, in an organization that the team's webhook does not cover.
func secretPull(w world) (*forgetest.Repo, *forgetest.Thread) {
	repo := w.Forge.Org(secretOrg, secretAuthor, "bob", "carol").Repo(secretRepo, true)
	repo.Grant(forgetest.Member, "bob", "carol")
	return repo, repo.OpenPull(secretAuthor, secretTitle, "For @carol too").Ask(secretAuthor, "bob")
}

// wantNothingShown checks that no page or list of a browser's has the secret pull request.
func wantNothingShown(w world, browser apptest.Client) {
	w.T.Helper()
	for _, path := range []string{
		"/notifications", "/notifications?box=done", "/notifications?q=airship", "/notifications/history", "/reviews", "/repos", "/settings/notifications",
		apptest.Notifications, apptest.Notifications + "?q=airship", apptest.Notifications + "/history", apptest.Notifications + "/deliveries",
		"/api/user/reviews", "/api/repos", apptest.Rules + "/preview?filter=is:pr",
	} {
		browser.Get(path).WantNot(secretTitle, secretRepo)
	}
	for _, path := range []string{secretPage, "/" + secretOrg + "@corp/" + secretRepo, "/api/repos/" + secretOrg + "@corp/" + secretRepo + "/pulls/1"} {
		browser.Try(http.MethodGet, path, nil).Want(http.StatusNotFound).WantNot(secretTitle)
	}
	browser.Get(apptest.Notifications + "/explanation?thread=" + url.QueryEscape(w.URL+secretPage)).WantNot(secretTitle)
}

func wantNothingStored(w world, texts ...string) {
	w.T.Helper()
	w.Settle()
	for _, text := range texts {
		if tables := w.TablesHolding(text); len(tables) > 0 {
			w.T.Errorf("%q is still in %v", text, tables)
		}
	}
}

func TestStoryWhatATokenBroughtIsShownToItsOwnerAlone(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.Name()
		w.Admin().Put(w.IdentityAPI("carol"), apptest.JSON{"login": "carol"})
		bob := w.Join("bob")
		secretPull(w)
		bob.Poll()
		bob.Get("/notifications?q=airship").Want(http.StatusOK, secretTitle)
		bob.Get(secretPage).Want(http.StatusOK, secretTitle)

		w.CloseBatches()
		root := w.SignIn("root")
		for _, browser := range []apptest.Client{w.SignIn("carol"), w.SignIn("alice"), root} {
			wantNothingShown(w, browser)
		}
		for _, path := range []string{"/admin/orgs", "/admin/status", "/admin/people/bob", connectiontest.Page, connectiontest.API + "/inbound", connectiontest.API + "/identities"} {
			root.Get(path).WantNot(secretTitle, secretRepo, secretOrg, secretAuthor)
		}
		w.Admin().Try(http.MethodGet, "/api/orgs/"+secretOrg+"@corp/hooks", nil).Want(http.StatusNotFound)
		if mails := w.SMTP.All(); len(mails) != len(w.SMTP.To("bob@example.com")) {
			w.T.Errorf("others than bob have mail: %+v", mails)
		}
	})
}

func TestStoryTokensNewsInATeamsRepositoryReachesNoOtherInboxOrWebhook(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		team := connectTeam(w)
		w.Watch("carol")
		bob := w.Join("bob")
		// The team's next sync, which would bring it for everyone, is minutes away.
		w.Forge.Unheard(func() { w.Mention(secretTitle, "bob", "carol") })
		bob.Poll()
		bob.WantUnreadHere(secretTitle)

		w.CloseBatches()
		w.WantInbox("carol")
		w.WantMails("carol", 0)
		for _, browser := range []apptest.Client{w.SignIn("carol"), w.SignIn("root")} {
			for _, path := range []string{"/acme@corp/api", "/acme@corp/api/issues", "/acme@corp/api/issues/1", "/notifications/history"} {
				browser.Try(http.MethodGet, path, nil).WantNot(secretTitle)
			}
		}
		if requests := team.receiver.Requests(); len(requests) != 1 {
			t.Errorf("want only the webhook's ping, got %+v", requests)
		}
	})
}

func TestStoryWhatATokenBroughtEndsWithItsAccessOrItsRemoval(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(world, *person, *forgetest.Repo){
		"access is lost": func(w world, _ *person, repo *forgetest.Repo) {
			repo.Revoke("bob")
			w.Pass(aRound)
		},
		"the repository is deleted": func(w world, _ *person, repo *forgetest.Repo) {
			repo.Delete()
			w.Pass(aRound)
		},
		"the token is removed":    func(_ world, bob *person, _ *forgetest.Repo) { bob.Delete(personaltest.TokenAPI) },
		"the account is unlinked": func(w world, _ *person, _ *forgetest.Repo) { w.Admin().Delete(w.IdentityAPI("bob")) },
	} {
		t.Run(name, func(t *testing.T) {
			personaltest.OnEachForge(t, func(t *testing.T, w world) {
				w.HoldMail("bob")
				bob := w.Join("bob")
				repo, _ := secretPull(w)
				bob.Poll()
				w.WantReviews("bob", secretTitle+": asks you")
				w.WantDelivery("bob", "email", "held", "")
				if !slices.Contains(w.TablesHolding(secretTitle), "threads") {
					t.Fatal("the search of the database does not find what is there")
				}

				end(w, bob, repo)
				wantNothingShown(w, bob.Client)
				w.ReleaseMail("bob")
				w.WantMails("bob", 0)
				wantNothingStored(w, secretTitle, secretRepo, secretOrg)
			})
		})
	}
}

func TestStoryLossOfOneRepositoryLeavesTheOthersAndAccessCanReturn(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		repo, pull := secretPull(w)
		w.Mention("Slow start", "bob")
		bob := w.Join("bob")
		bob.Mark("read", secretTitle)
		repo.Revoke("bob")
		w.Pass(aRound)
		w.WantInbox("bob", "alice mentioned you in #1: Slow start")
		w.WantReviews("bob")

		repo.Grant(forgetest.Member, "bob")
		pull.Comment(secretAuthor, "Welcome back, @bob")
		bob.Poll()
		bob.WantUnreadHere("Slow start", secretTitle)
		w.WantReviews("bob", secretTitle+": asks you")
		w.WantMail("bob", 1, secretAuthor+" mentioned you")
	})
}

func TestStoryRemovedTokenIsNotUsedAgainAndLeavesNoRows(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob, _ := mentionedIn(w, "Slow start")
		bob.Account.Fail(markRequests[w.Forge.Kind], forgetest.ServerError)
		bob.Mark("read", "Slow start")
		w.Settle()

		bob.Delete(personaltest.TokenAPI)
		requests := len(bob.Account.Requests())
		w.Pass(aRound)
		if later := bob.Account.Requests()[requests:]; len(later) > 0 {
			t.Errorf("the token was still used for %q", later)
		}
		for _, table := range []string{
			"forge_tokens", "token_threads", "token_marks", "token_leftovers", "threads", "events", "notifications", "inbox_lines", "deliveries",
			"repos WHERE connection_id IS NOT NULL", "orgs WHERE connection_id IS NOT NULL",
		} {
			if rows := w.Rows(table); rows != 0 {
				t.Errorf("%s: %d rows are left", table, rows)
			}
		}
	})
}

func TestStoryTwoPeoplesTokensOnOneThreadAreApart(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		bob, carol := w.Join("bob"), w.Join("carol")
		issue := w.Mention("Slow start", "bob", "carol")
		for _, p := range []*person{bob, carol} {
			p.Poll()
			w.WantLine(p.Login, "alice mentioned you in #1: Slow start", "mentioned", 1)
			w.WantMails(p.Login, 1)
		}

		bob.Mark("read", "Slow start")
		carol.Poll()
		bob.WantUnreadThere()
		carol.WantUnreadThere("Slow start")
		carol.WantUnreadHere("Slow start")
		carol.WantWrites(0)

		// Carol's token goes on bringing the thread, which must not keep it open to bob.
		w.Repo.Revoke("bob")
		issue.Comment("alice", "Now that @bob has left, @carol")
		w.Pass(aRound)
		w.WantInbox("bob")
		w.WantMails("bob", 1)
		bob.Try(http.MethodGet, "/acme@corp/api/issues/1", nil).Want(http.StatusNotFound)

		bob.Delete(personaltest.TokenAPI)
		w.Settle()
		w.WantLine("carol", "alice mentioned you in #1: Slow start", "mentioned", 2)
		carol.Delete(personaltest.TokenAPI)
		wantNothingStored(w, "Slow start")
	})
}

func TestStoryTokenIsNeverShownLoggedOrStoredInClear(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob := w.Person("bob")
		bob.Paste().WantNot(forgetest.OwnTokenPrefix)
		bob.AwaitImport()
		bob.Account.Fail("", forgetest.ServerError)
		w.Pass(3 * time.Minute)
		w.Forge.Mend()
		bob.Token.Revoke()
		w.PassUntil(time.Hour, "the token is refused", func() bool { return bob.State().Refused })

		for _, path := range []string{model.ForgeTokensPath, personaltest.TokensAPI, "/notifications"} {
			bob.Get(path).WantNot(forgetest.OwnTokenPrefix)
		}
		w.SignIn("root").Get(connectiontest.Page).WantNot(forgetest.OwnTokenPrefix)
		places := map[string][]byte{"the log": []byte(w.Log())}
		for _, file := range []string{w.Config.DB, w.Config.DB + "-wal"} {
			content, err := os.ReadFile(file)
			w.Must(err)
			places[file] = content
		}
		for _, mail := range w.SMTP.All() {
			places[mail.Subject] = []byte(mail.Text + mail.HTML)
		}
		for _, request := range bob.Account.Requests() {
			places[request] = []byte(request)
		}
		for place, content := range places {
			if bytes.Contains(content, []byte(forgetest.OwnTokenPrefix)) {
				t.Errorf("the token is in %s", place)
			}
		}
	})
}

func TestStoryTokenDoesNotFollowItsConnectionToAnotherAddress(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob, _ := mentionedIn(w, "Slow start")
		elsewhere := forgetest.New(t, w.Forge.Kind, w.Now)
		w.Admin().Patch(connectiontest.API, apptest.JSON{"url": elsewhere.URL})
		bob.Mark("read", "Slow start")
		w.Pass(aRound)
		if calls := elsewhere.Calls(""); calls != 0 {
			t.Errorf("the new address has had %d requests", calls)
		}
		if notices := bob.Notices(); len(notices) != 1 {
			t.Errorf("want one notice that the token has stopped, got %q", notices)
		}
	})
}

func TestStoryDeletedUserLeavesNothingOfTheirToken(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		secretPull(w)
		w.Join("bob").WantUnreadHere(secretTitle)
		w.Admin().Delete("/api/admin/users/bob")
		w.Pass(time.Minute)
		w.WantRows("forge_tokens", 0)
		wantNothingStored(w, secretTitle, secretRepo, secretOrg)
	})
}

func TestStoryTokenThatIsRemovedInTheMiddleOfAPollBringsNothing(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob := w.Join("bob")
		w.Mention(secretTitle, "bob")
		hanging, release := bob.Account.Hang("/issues/1")
		w.Jump(2 * time.Minute)
		awaitHang(t, hanging)
		bob.Delete(personaltest.TokenAPI)
		release()

		wantNothingStored(w, secretTitle)
		w.WantMails("bob", 0)
	})
}

func TestStoryLogNamesNothingThatOnlyATokenBrought(t *testing.T) {
	t.Parallel()
	onForges(t, func(t *testing.T, w world) {
		bob := w.Join("bob")
		secretPull(w)
		bob.Account.Fail("/pulls/1", forgetest.ServerError)
		bob.Poll()
		for line := range strings.Lines(w.Log()) {
			if strings.Contains(line, secretRepo) {
				t.Errorf("the log has %s", line)
			}
		}
	}, model.GitHub, model.Gitea)
}

func TestStoryDeletedIssueOfABusyRepositoryEnds(t *testing.T) {
	t.Parallel()
	onForges(t, func(t *testing.T, w world) {
		secretPull(w)
		gone := w.Mention("Deleted", "bob")
		busy := w.Mention("Busy", "bob")
		bob := w.Join("bob")
		bob.Mark("read", "Deleted")
		w.Pass(aRound)
		busy.Comment("alice", "More, @bob")
		bob.Poll()
		gone.Delete("alice")
		for range 60 {
			busy.Comment("alice", "More, @bob")
			w.Pass(3 * time.Minute)
		}
		for _, line := range bob.Lines() {
			if strings.HasSuffix(line.Message, "Deleted") {
				t.Errorf("three hours later bob still has %q", line.Message)
			}
		}
	}, forgetest.Kinds...)
}

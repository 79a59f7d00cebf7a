package personal_test

import (
	"net/http"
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

type (
	world  = personaltest.World
	person = personaltest.Person
)

// aRound is long enough for the spare request of the quiet polls to have gone round all its uses.
const aRound = 15 * time.Minute

func TestStoryImportBringsWhatIsUnreadAndTheOpenRequestsWithoutMail(t *testing.T) {
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		w.Mention("Slow start", "bob")
		w.Mention("Old news", "bob")
		w.Ask("Add rate limits", "bob")
		w.Ask("Seen but not reviewed", "bob")
		w.Ask("Reviewed", "bob").Approve("bob")
		w.Mention("For someone else", "carol")
		w.Advance(time.Second)
		w.Forge.Account("bob").Read("Old news", "Seen but not reviewed", "Reviewed")
		w.Advance(time.Hour)

		bob := w.Join("bob")
		lines := bob.Lines()
		bob.WantUnreadHere("Slow start", "Add rate limits")
		if line := bob.Line("Slow start"); line.Message != "alice mentioned you in #1: Slow start" || line.Reason != "mentioned" || !strings.HasPrefix(line.URL, w.Forge.URL+"/acme/api/") {
			t.Errorf("the mention's line is %+v", line)
		}
		if line := bob.Line("Add rate limits"); line.Message != w.Say("alice asked you to review #3: Add rate limits") || line.Reason != "review_requested" {
			t.Errorf("the request's line is %+v", line)
		}
		w.WantReviews("bob", "Add rate limits: asks you", "Seen but not reviewed: asks you")
		if state := bob.State(); state.Connection != "corp" || state.ForgeLogin != "bob" || state.PolledAt.IsZero() || state.Error != "" {
			t.Errorf("the token is %+v", state)
		}
		w.Admin().Get(connectiontest.API+"/identities").Want(http.StatusOK, `"forge_login":"bob","login":"bob"`)

		w.Pass(aRound)
		w.WantMails("bob", 0)
		if later := bob.Lines(); len(lines) != 3 || !slices.Equal(later, lines) {
			t.Errorf("the inbox went from %+v to %+v", lines, later)
		}
		bob.WantWrites(0)
	})
}

func TestStoryAdministratorNamesTheForgeWithTheirToken(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w world) {
		w.Repo.Grant(forgetest.Member, "root")
		w.Mention("Slow start", "root", "bob")
		paste := func(p *person) apptest.Response {
			return p.TryForm(model.ForgeTokensPath, "connection", "corp", "new", string(w.Forge.Kind), "url", w.Forge.URL, "token", p.Account.Token().Secret)
		}

		bob := w.Person("bob")
		paste(bob).WantNot(forgetest.OwnTokenPrefix)
		w.WantRows("connections", 0)
		if calls := w.Forge.Calls(""); calls != 0 {
			w.T.Errorf("Belfry made %d requests to an address that a member typed", calls)
		}

		root := w.Person("root")
		paste(root).Want(http.StatusSeeOther)
		root.AwaitImport()
		root.Get("/notifications").Want(http.StatusOK, "Slow start")

		bob.TryForm(model.ForgeTokensPath, "connection", "corp", "token", bob.Account.Token().Secret).Want(http.StatusSeeOther)
		bob.AwaitImport()
		bob.WantUnreadHere("Slow start")
	})
}

func TestStoryTokenThatWillNotDoIsRefusedWithTheReason(t *testing.T) {
	scopes := map[model.ForgeKind]struct {
		given   []string
		missing string
	}{
		model.GitHub: {[]string{"gist"}, "notifications"},
		model.GitLab: {[]string{"read_user"}, "api"},
		model.Gitea:  {[]string{"read:user", "read:repository", "write:issue"}, "write:notification"},
	}
	personaltest.OnEachForge(t, func(t *testing.T, w world) {
		bob, scope := w.Person("bob"), scopes[w.Forge.Kind]
		bob.Offer(bob.Account.Token(scope.given...).Secret).Want(http.StatusUnprocessableEntity, "scope", scope.missing)
		bob.Offer(forgetest.OwnTokenPrefix + "mistyped").Want(http.StatusUnprocessableEntity).WantNot(forgetest.OwnTokenPrefix)
		if w.Forge.Kind == model.GitHub {
			bob.Offer(bob.Account.FineGrainedToken().Secret).Want(http.StatusUnprocessableEntity, "classic")
		}
		if tokens := bob.Tokens(); len(tokens) != 0 {
			t.Errorf("a refused token was kept: %+v", tokens)
		}
		w.Admin().Get(connectiontest.API + "/identities").WantNot(`"login":"bob"`)
	})
}

func TestStoryGitHubTokenWithoutRepoStillGivesPrivateThreadsALine(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.GitHub)
	bob := w.Person("bob")
	bob.Paste("notifications")
	bob.AwaitImport()
	w.Mention("Slow start", "bob")
	w.Pass(aRound)
	w.WantLine("bob", "New activity on #1: Slow start", "mentioned", 1)
	w.WantMails("bob", 1)

	bob.Paste()
	w.Pass(aRound)
	bob.WantUnreadHere("Slow start")
	w.WantMails("bob", 1)
}

func TestStoryGitLabTokenThatMayOnlyReadWritesNothing(t *testing.T) {
	t.Parallel()
	w := personaltest.NewWorld(t, model.GitLab)
	w.Mention("Slow start", "bob")
	bob := w.Person("bob")
	bob.Paste("read_api")
	bob.AwaitImport()
	bob.Mark("read", "Slow start")
	w.Pass(aRound)
	bob.WantUnreadHere()
	bob.WantWrites(0)
	if state := bob.State(); state.Error != "" || state.WaitingMarks != 0 {
		t.Errorf("the token is %+v", state)
	}
}

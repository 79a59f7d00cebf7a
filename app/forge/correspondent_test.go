package forge_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/forge/gitea"
	"belfry/app/forge/github"
	"belfry/app/forge/gitlab"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

var correspondents = map[model.ForgeKind]func(url, token string, me forge.Person) forge.Correspondent{
	model.GitHub: github.NewCorrespondent, model.Gitea: gitea.NewCorrespondent, model.GitLab: gitlab.NewCorrespondent,
}

// inEachCorrespondence is for what holds on every forge. What only one does is tested in its package.
func inEachCorrespondence(t *testing.T, test func(*testing.T, forgetest.Correspondence)) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, forgetest.NewCorrespondence(t, kind, correspondents[kind]))
		})
	}
}

func TestAReplyIsPostedAsItsSenderAndGivenAsTheHistoryListsIt(t *testing.T) {
	inEachCorrespondence(t, func(_ *testing.T, c forgetest.Correspondence) {
		c.Reading(c.Repo.OpenIssue("alice", "Too slow", ""), "bob").WantSent("", "On it")
		bob := c.As("bob")
		bob.WantSent("", "@alice, is <b>\"5 %\"</b> & more\n\nin `größe` 🙂 right?")
		if bob.ReviewTakesText() {
			bob.WantSent(model.Commented, "A thought")
			bob.WantSent(model.ChangesRequested, "Not yet, @alice")
		} else {
			bob.WantSent(model.ChangesRequested, "")
		}
		bob.WantSent(model.Approved, "")
	})
}

func TestAReviewThatCannotBePinnedIsNotSent(t *testing.T) {
	inEachCorrespondence(t, func(t *testing.T, c forgetest.Correspondence) {
		c.Reading(c.Repo.OpenIssue("alice", "Too slow", ""), "bob").WantRefused(model.Approved, "", rest.Rejected, "needs a pull request")
		bob := c.As("bob")
		bob.WantRefused("shrugged", "", rest.Inapplicable, "no such kind of review")
		bob.Thread.HeadSHA = ""
		bob.WantRefused(model.Approved, "", rest.Rejected, "whose head is known")
		if writes := c.Forge.Account("bob").Writes(); len(writes) > 0 {
			t.Errorf("sent %q", writes)
		}
	})
}

func TestARevokedTokenIsToldAsThat(t *testing.T) {
	inEachCorrespondence(t, func(_ *testing.T, c forgetest.Correspondence) {
		bob := c.As("bob")
		bob.Token.Revoke()
		bob.WantRefused("", "Hello", rest.BadToken, "")
		bob.WantRefused(model.Approved, "", rest.BadToken, "")
	})
}

func TestAReplyWithoutAClearAnswerIsInDoubtAndSentOnce(t *testing.T) {
	inEachCorrespondence(t, func(t *testing.T, c forgetest.Correspondence) {
		for fault, posts := range map[forgetest.ReplyFault]int{forgetest.DoneButCut: 1, forgetest.DoneBut502: 1, forgetest.UndoneWith500: 0} {
			for _, verdict := range []model.Verdict{"", model.ChangesRequested, model.Approved} {
				pull := c.Repo.OpenPull("alice", "Another", "").Ask("alice", "bob")
				bob, before := c.Reading(pull, "bob"), len(c.Forge.Account("bob").Writes())
				c.Forge.SpoilNextReply(fault)
				_, err := bob.Send(verdict, map[bool]string{true: "Hello"}[verdict == "" || bob.ReviewTakesText()])
				if writes := c.Forge.Account("bob").Writes()[before:]; !rest.IsInDoubt(err) || len(writes) != 1 || len(pull.Posts()) != posts {
					t.Errorf("%q with the fault %d gave %v, by %q, and left %+v", verdict, fault, err, writes, pull.Posts())
				}
			}
		}
	})
}

func TestASuccessThatNamesNoReplyIsInDoubt(t *testing.T) {
	inEachCorrespondence(t, func(t *testing.T, c forgetest.Correspondence) {
		vague := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprint(w, map[string]string{http.MethodGet: "[]", http.MethodPost: "{}"}[r.Method])
		}))
		defer vague.Close()
		bob := c.As("bob")
		bob.Correspondent = correspondents[c.Forge.Kind](vague.URL, bob.Token.Secret, bob.Thread.Reviewers[0])
		for _, verdict := range []model.Verdict{"", model.Approved, model.ChangesRequested} {
			if change, err := bob.Send(verdict, ""); !rest.Is(err, rest.Garbled) || !rest.IsInDoubt(err) {
				t.Errorf("%q gave %+v, %v", verdict, change, err)
			}
		}
	})
}

func TestAReplyThatIsGivenUpOnMayStillBePosted(t *testing.T) {
	inEachCorrespondence(t, func(t *testing.T, c forgetest.Correspondence) {
		bob := c.As("bob")
		for i, hold := range []func() (<-chan struct{}, func()){c.Forge.HoldNextReply, c.Forge.HoldNextAnswer} {
			held, release := hold()
			ctx, giveUp := context.WithCancel(t.Context())
			go func() { <-held; giveUp() }()
			_, err := bob.Comment(ctx, bob.Repo, bob.Thread, "Hello")
			whileHeld := len(c.Pull.Posts())
			release()
			if !rest.IsInDoubt(err) || whileHeld != 2*i || len(c.Pull.Posts()) != i+1 {
				t.Errorf("hold %d gave %v, with %d posts meanwhile and then %+v", i, err, whileHeld, c.Pull.Posts())
			}
		}
	})
}

func TestFilesAreListedWithTheirSizes(t *testing.T) {
	inEachCorrespondence(t, func(t *testing.T, c forgetest.Correspondence) {
		want := []model.ChangedFile{
			{Path: "app/new limits.go", Change: model.FileAdded, Additions: 40}, {Path: "README.md", Change: model.FileModified, Additions: 1, Deletions: 2},
			{Path: "old.go", Change: model.FileDeleted, Deletions: 7}, forgetest.Renamed("size.png", "größe.png"),
		}
		c.Pull.SetFiles(slices.Clone(want)...)
		bob, page := c.As("bob"), "/files"
		if c.Forge.Kind == model.GitLab {
			page = "/diffs"
		}
		if got, err := bob.Files(t.Context(), bob.Repo, bob.Thread); err != nil || !slices.Equal(got.Files, want) || got.HasMore || got.URL != bob.Thread.URL+page {
			t.Errorf("got %+v, %v", got, err)
		}
		c.Pull.Delete("alice")
		if got, err := bob.Files(t.Context(), bob.Repo, bob.Thread); !rest.Is(err, rest.Missing) {
			t.Errorf("a deleted pull request gave %+v, %v", got, err)
		}
	})
}

func TestOnlyTheFirstFilesAreRead(t *testing.T) {
	inEachCorrespondence(t, func(t *testing.T, c forgetest.Correspondence) {
		const most = model.MaxChangedFiles
		c.Forge.UseRealPages()
		mostRequests := map[model.ForgeKind]int{model.GitHub: 3, model.Gitea: 7, model.GitLab: 12}[c.Forge.Kind]
		for _, count := range []int{0, most - 1, most, most + 1, 10 * most} {
			c.Pull.SetFiles(forgetest.ManyFiles(count)...)
			bob, before := c.As("bob"), c.Forge.Calls("")
			got, err := bob.Files(t.Context(), bob.Repo, bob.Thread)
			if requests := c.Forge.Calls("") - before; err != nil || len(got.Files) != min(count, most) || got.HasMore != (count > most) || requests > mostRequests {
				t.Errorf("of %d files, %d requests gave %d, more: %t, %v", count, requests, len(got.Files), got.HasMore, err)
			}
		}
	})
}

func TestAnOwnTokenReadsChecksAndWholeTextsWithTheirPlaces(t *testing.T) {
	inEachCorrespondence(t, func(t *testing.T, c forgetest.Correspondence) {
		place := model.LinePlace{Path: "app/limits.go", Line: 12}
		c.Pull.CommentOnLine("bob", place, "Off by one").Review("bob", model.ChangesRequested, "See above").Head().Run("CI", "test").Fail("test")
		alice := c.As("alice")
		places := map[string]model.LinePlace{}
		for _, change := range alice.Listed() {
			places[change.Note.Body] = change.Note.Place
		}
		if whole, isListed := places["See above"]; places["Off by one"] != place || !isListed || whole != (model.LinePlace{}) {
			t.Errorf("the texts and their places: %+v", places)
		}
		checks, err := alice.Checks(t.Context(), alice.Repo, alice.Thread.HeadSHA, alice.Thread.Number)
		if !slices.ContainsFunc(checks, func(c forge.Change) bool { return c.Check.State == model.CheckFailure && c.Check.URL != "" }) {
			t.Errorf("the checks: %+v, %v", checks, err)
		}
	})
}

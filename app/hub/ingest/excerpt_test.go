package ingest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// textStory writes the webhooks of one text: its first, and then one for each edit.
type textStory func(f *connectiontest.Inbound, action, body, before string) forgetest.Request

func editOf(before string) apptest.JSON { return apptest.JSON{"body": apptest.JSON{"from": before}} }

func gitHubNote(event, field, first string) textStory {
	return func(f *connectiontest.Inbound, action, body, before string) forgetest.Request {
		at := f.ForgeTime.Add(f.Step)
		note := apptest.JSON{"id": 7, "body": body, "state": "commented", "user": connectiontest.Account("alice"), "submitted_at": at, "created_at": at, "updated_at": at}
		if action == "created" {
			return f.Event(event, first, "alice", apptest.JSON{"pull_request": f.Thread, field: note})
		}
		return f.Event(event, action, "carol", apptest.JSON{"pull_request": f.Thread, field: note, "changes": editOf(before)})
	}
}

var textStories = map[string]struct {
	kinds []model.ForgeKind
	write textStory
}{
	"comment": {[]model.ForgeKind{model.GitHub, model.Gitea}, func(f *connectiontest.Inbound, action, body, before string) forgetest.Request {
		f.Notes = 7
		return f.OnComment(action, "alice", body, editOf(before))
	}},
	"description": {[]model.ForgeKind{model.GitHub, model.Gitea}, func(f *connectiontest.Inbound, action, body, before string) forgetest.Request {
		f.Thread["body"] = body
		if action == "created" {
			return f.Pull("opened", "alice")
		}
		return f.Event("pull_request", action, "carol", apptest.JSON{"pull_request": f.Thread, "changes": editOf(before)})
	}},
	"review":       {[]model.ForgeKind{model.GitHub}, gitHubNote("pull_request_review", "review", "submitted")},
	"line comment": {[]model.ForgeKind{model.GitHub}, gitHubNote("pull_request_review_comment", "comment", "created")},
}

func TestTheNewestEditIsShownInWhateverOrderTheyArrive(t *testing.T) {
	t.Parallel()
	for name, story := range textStories {
		for _, kind := range story.kinds {
			for _, order := range []string{"012", "021", "102", "120", "201", "210"} {
				t.Run(fmt.Sprint(name, "/", kind, "/", order), func(t *testing.T) {
					t.Parallel()
					f := connectiontest.NewInbound(t, kind)
					f.Send(f.Ask("bob"))
					webhooks := []forgetest.Request{
						story.write(f, "created", "@bob an aardvark", ""),
						story.write(f, "edited", "@bob another aardvark", "@bob an aardvark"),
						story.write(f, "edited", "@bob a badger", "@bob another aardvark"),
					}
					for _, place := range order + "01" {
						f.Send(webhooks[place-'0'])
					}
					f.Advance(25 * time.Hour) // An edit that came first has stopped waiting.
					f.WantExcerpt("bob", "alice: @bob a badger")
					f.WantErased("aardvark")
				})
			}
		}
	}
}

func TestAnEditInTheSameSecondWinsOverItsText(t *testing.T) {
	t.Parallel()
	for name, story := range textStories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := connectiontest.NewInbound(t, model.GitHub)
			f.Send(f.Ask("bob"))
			f.Step = 0
			first, edit := story.write(f, "created", "@bob an aardvark", ""), story.write(f, "edited", "`@bob` a badger", "@bob an aardvark")
			f.Send(first, edit, first)
			f.WantExcerpt("bob", "alice: @bob a badger")
			f.Step = time.Second
			f.Send(story.write(f, "edited", "> @bob", "`@bob` a badger"), first)
			f.WantExcerpt("bob", "")
		})
	}
}

func TestAMentionThatAnEditAddsIsShownAndItsNoteListedOnce(t *testing.T) {
	t.Parallel()
	for name, story := range textStories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := connectiontest.NewInbound(t, model.GitHub)
			f.GoPublicAndWatch("carol")
			f.Send(story.write(f, "created", "Is it safe?", ""))
			f.Send(story.write(f, "edited", "Is it safe, @bob?", "Is it safe?"), story.write(f, "edited", "Is it safe, @bob @carol?", "Is it safe, @bob?"))
			f.WantExcerpt("bob", "alice: Is it safe, @bob @carol?")
			if page := f.SignIn("bob").Get("/acme@corp/api/pull/12").Body; strings.Count(page, "Is it safe") != 1 {
				t.Errorf("the page does not have it once:\n%s", page)
			}
		})
	}
}

func TestADeletedTextStaysErased(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"comment", "line comment"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, write := connectiontest.NewInbound(t, model.GitHub), textStories[name].write
			f.Send(f.Ask("bob"))
			first, edit := write(f, "created", "@bob an aardvark", ""), write(f, "edited", "@bob the aardvark", "@bob an aardvark")
			f.Send(first)
			f.WantExcerpt("bob", "alice: @bob an aardvark")
			f.Send(write(f, "deleted", "@bob the aardvark", ""), edit, first)
			f.WantExcerpt("bob", "")
			f.WantErased("aardvark")
		})
	}
}

func TestAnEditOfATextThatNeverArrivesIsErasedAfterADay(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Send(f.Ask("bob"), textStories["comment"].write(f, "edited", "An aardvark", "A typo"))
	f.WantExcerpt("bob", "")
	f.WantRows("excerpts WHERE passages LIKE '%aardvark%'", 1)
	f.Advance(25 * time.Hour)
	f.WantErased("aardvark")
}

func TestAnExcerptIsPrunedWithItsEvent(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Send(f.Pull("opened", "alice", apptest.JSON{"body": "A badger."}), f.Ask("bob"), f.Comment("alice", "An aardvark."), f.Assign("bob"))
	f.As("bob").Triage("save", apptest.JSON{"all": true})
	f.As("bob").Triage("read", apptest.JSON{"all": true})
	f.WantExcerpt("bob", "alice: An aardvark.")
	f.AdvanceDays(366)
	f.WantExcerpt("bob", "alice: A badger.")
	f.WantErased("aardvark")
}

func TestGiteasReviewIsFollowedWithoutItsID(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	var reviewedAt time.Time
	review := func(body string) {
		f.Send(f.Event("pull_request_review_comment", "reviewed", "bob",
			apptest.JSON{"pull_request": f.Thread, "review": apptest.JSON{"type": "pull_request_review_comment", "content": body}}))
		reviewedAt = f.ForgeTime
		f.WantExcerpt("alice", "bob: "+body)
	}
	change := func(action, author, body string) {
		f.Notes++
		comment := apptest.JSON{"id": f.Notes, "body": body, "user": connectiontest.Account(author), "created_at": reviewedAt, "updated_at": f.Tick()}
		f.Send(f.Event("pull_request_comment", action, author, apptest.JSON{"issue": f.Thread, "is_pull": true, "comment": comment}))
	}
	f.Send(f.Ask("bob"))
	review("An aardvark")
	change("edited", "carol", "Something else")
	f.WantExcerpt("alice", "bob: An aardvark")
	change("edited", "bob", "A badger")
	f.WantExcerpt("alice", "bob: A badger")
	change("deleted", "bob", "A badger")
	f.WantExcerpt("alice", "")

	review("A civet")
	f.Step = time.Second
	f.As("alice").Triage("read", apptest.JSON{"all": true})
	review("Another civet") // The edit may be of either.
	change("edited", "bob", "A badger")
	f.WantErased("civet")
}

func TestAReviewWithoutProseQuotesItsFirstLineCommentInWhateverOrderTheyArrive(t *testing.T) {
	t.Parallel()
	for body, want := range map[string][3]string{"": {"bob: An aardvark", "bob: A badger", ""}, "Fine": {"bob: Fine", "bob: Fine", "bob: Fine"}} {
		for _, order := range []string{"012", "021", "102", "120", "201", "210"} {
			t.Run(body+order, func(t *testing.T) {
				t.Parallel()
				f := connectiontest.NewInbound(t, model.GitHub)
				f.Send(f.Ask("bob"))
				line := func(action string, id int, body string) forgetest.Request {
					at := f.Tick()
					comment := apptest.JSON{"id": id, "pull_request_review_id": 7, "body": body, "user": connectiontest.Account("bob"), "created_at": at, "updated_at": at}
					return f.Event("pull_request_review_comment", action, "bob", apptest.JSON{"pull_request": f.Thread, "comment": comment})
				}
				webhooks := []forgetest.Request{line("created", 1, "An aardvark"), line("created", 2, "A civet"), f.Event("pull_request_review", "submitted", "bob", apptest.JSON{
					"pull_request": f.Thread, "review": apptest.JSON{"id": 7, "body": body, "state": "commented", "user": connectiontest.Account("bob"), "submitted_at": f.Tick()},
				})}
				for _, place := range order {
					f.Send(webhooks[place-'0'])
				}
				f.Advance(25 * time.Hour) // A comment that came first has stopped waiting.
				f.WantExcerpt("alice", want[0])
				f.WantErased("civet")
				f.Send(line("edited", 1, "A badger"))
				f.WantExcerpt("alice", want[1])
				f.Send(line("deleted", 1, "A badger"), line("created", 1, "An aardvark"))
				f.WantExcerpt("alice", want[2])
			})
		}
	}
}

func TestGiteasEditOfALineCommentChangesItsReviewsExcerpt(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.Gitea)
	f.Send(f.Ask("bob"), f.Event("pull_request_review_comment", "reviewed", "bob",
		apptest.JSON{"pull_request": f.Thread, "review": apptest.JSON{"type": "pull_request_review_comment", "content": "An aardvark"}}))
	_, err := f.SQL().Exec("UPDATE excerpts SET line_number = 9 WHERE text_kind = 'review'; UPDATE forge_reviews SET forge_id = 8") // as a catch-up leaves them
	f.Must(err)
	comment := apptest.JSON{"id": 9, "body": "A badger", "user": connectiontest.Account("bob"), "created_at": f.ForgeTime, "updated_at": f.Tick()}
	f.Send(f.Event("pull_request_comment", "edited", "bob", apptest.JSON{"issue": f.Thread, "is_pull": true, "comment": comment}))
	f.WantExcerpt("alice", "bob: A badger")
}

func TestGitLabsEditChangesTheExcerpt(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.PublicWatchedBy("carol")
	first := f.Note("bob", "An aardvark", apptest.JSON{"author_id": 3})
	edit := f.Note("alice", "A badger", apptest.JSON{"id": f.Notes, "author_id": 3, "action": "update", "updated_at": f.Tick()})
	f.Send(first, edit, first)
	f.WantExcerpt("carol", "bob: A badger")
}

func TestAnInternalExcerptIsHiddenFromWhoeverLosesTheRightToIt(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.PublicWatchedBy("carol")
	f.Send(f.Note("bob", "In the open", nil), f.Note("bob", "Between us", apptest.JSON{"internal": true}))
	f.WantExcerpt("alice", "bob: Between us")
	f.WantExcerpt("carol", "bob: In the open")

	// With a token, only a role that the forge has confirmed gives that right. This forge confirms none.
	forge := forgetest.New(t, model.GitLab, f.Now)
	forge.Fail("/", forgetest.ServerError)
	f.Admin().Patch(connectiontest.API, apptest.JSON{"url": forge.URL})
	_, err := f.SQL().Exec("UPDATE connections SET token = secret")
	f.Must(err)
	f.WantExcerpt("alice", "bob: In the open")
	f.SignIn("alice").Get("/acme@corp/tools~cli/issues/12").Want(http.StatusOK, "In the open").WantNot("Between us")
}

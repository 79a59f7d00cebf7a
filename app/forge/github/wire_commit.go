package github

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"belfry/app/forge"
	"belfry/app/model"
)

type commit struct {
	SHA     string `json:"sha"`
	HTMLURL string `json:"html_url"`
	Author  user   `json:"author"`
	Commit  struct {
		Message   string `json:"message"`
		Committer struct {
			Date forge.Time `json:"date"`
		} `json:"committer"`
	} `json:"commit"`
}

func (c commit) pushTo(branch string) forge.Push {
	return forge.Push{Branch: branch, SHA: c.SHA, Title: forge.CommitTitle(c.Commit.Message), URL: c.HTMLURL}
}

// thread is the commit's thread, without the dates that only its comments have.
func (c commit) thread() forge.Thread {
	thread := commitThread(comment{CommitID: c.SHA, WireComment: forge.WireComment{HTMLURL: c.HTMLURL}})
	thread.Title, thread.Author = forge.CommitTitle(c.Commit.Message), c.Author.person()
	return thread
}

// headCommit is a commit as pushes and workflow runs describe it.
type headCommit struct {
	Message   string     `json:"message"`
	Timestamp forge.Time `json:"timestamp"`
}

// MarshalJSON leaves out all of the message but its title, since an answer with it may be kept.
func (c headCommit) MarshalJSON() ([]byte, error) {
	type plain headCommit
	c.Message = forge.CommitTitle(c.Message)
	return json.Marshal(plain(c))
}

// commitThread is the thread of the commit that a comment is on, as far as the comment describes it.
func commitThread(c comment) forge.Thread {
	page, _, _ := strings.Cut(c.HTMLURL, "#")
	return forge.Thread{
		Kind: model.Commit, Number: model.CommitNumber(c.CommitID), Ref: model.ShortSHA(c.CommitID), State: model.Open,
		HeadSHA: c.CommitID, URL: page, CreatedAt: c.CreatedAt.Time, UpdatedAt: max(c.CreatedAt.Time, c.UpdatedAt.Time),
	}
}

// pushTime is a repository's pushed_at, which the push event alone gives as seconds since 1970.
type pushTime struct{ forge.Time }

func (t *pushTime) UnmarshalJSON(data []byte) error {
	// The size keeps the year below 9999.
	if seconds, err := strconv.ParseUint(string(data), 10, 37); err == nil && seconds > 0 {
		t.Time.Time = model.At(time.Unix(int64(seconds), 0))
		return nil
	}
	return t.Time.UnmarshalJSON(data)
}

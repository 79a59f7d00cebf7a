package views

import (
	"net/url"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

func (p ThreadPage) liveURL() string {
	v := p.Version
	query := url.Values{"head": {v.HeadSHA}, "state": {string(v.State)}, "draft": {strconv.FormatBool(v.IsDraft)}}
	for name, count := range map[string]int64{
		"comments": v.Comments, "reviews": v.Reviews, "checks": v.Checks, "failures": v.Failures, "event": v.LatestEvent,
	} {
		query.Set(name, strconv.FormatInt(count, 10))
	}
	for part, digest := range v.Digests {
		query.Set(model.ThreadPart(part).String(), string(digest))
	}
	return withQuery(p.action("live"), query)
}

var stateNews = map[model.State]string{model.Open: "reopened", model.Closed: "closed", model.Merged: "merged", model.Published: "published"}

// newsWords is the text of a thread's banner, apart from a new head. It is empty if there is no news.
func newsWords(thread model.Thread, news model.ThreadNews, taker model.Taker) string {
	if thread.Kind == model.Build {
		return buildNewsWords(thread, news, taker)
	}
	// A release is open while it is a draft, so its state and its being a draft are one fact.
	isRelease := thread.Kind == model.Release
	changed := model.Map(news.Changed, func(part model.ThreadPart) string { return "the " + part.String() })
	var parts []string
	for _, fact := range []struct {
		isNews bool
		words  string
	}{
		{news.State != "" && (!isRelease || news.State == model.Published), stateNews[news.State] + " since you opened this page"},
		{news.BecameDraft, "turned into a draft"},
		{news.BecameReady && !isRelease, "marked ready for review"},
		{news.Comments > 0, Plural(news.Comments, "new comment")},
		{news.GoneComments > 0, Plural(news.GoneComments, "comment") + " removed"},
		{news.Reviews > 0, Plural(news.Reviews, "new review")},
		{news.Checks > 0, Plural(news.Checks, "new check result")},
		{news.HasNewFailure, "a check failed"},
		{news.HasNewPass, "a check passed"},
		{len(changed) > 0, rules.List(changed) + " changed"},
	} {
		if fact.isNews {
			parts = append(parts, fact.words)
		}
	}
	if len(parts) == 0 && news.HasNewEvent {
		return "New activity"
	}
	return capitalized(strings.Join(parts, ", "))
}

func buildNewsWords(build model.Thread, news model.ThreadNews, taker model.Taker) string {
	if news.State == model.Closed && passesAgain(build) {
		return build.Ref + " passes again"
	}
	if news.State == model.Closed {
		return build.Ref + " is no longer the default branch"
	}
	var sentences []string
	if news.HasNewFailure {
		sentences = append(sentences, "Another check failed")
	} else if news.HasNewPass {
		sentences = append(sentences, "A check passed")
	}
	if news.HasNewTaker && taker.ID != 0 {
		sentences = append(sentences, taker.Login+" is on it")
	} else if news.HasNewTaker {
		sentences = append(sentences, "Nobody is on it any more")
	}
	return strings.Join(sentences, ". ")
}

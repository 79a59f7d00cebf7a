package rules

import "belfry/app/model"

// ThreadNews is what has happened on a thread since a page of it was drawn.
// Only what differs is set: a count that fell is no news.
func ThreadNews(drawn, now model.ThreadCounts) model.ThreadCounts {
	news := model.ThreadCounts{
		Comments: max(0, now.Comments-drawn.Comments),
		Reviews:  max(0, now.Reviews-drawn.Reviews),
		Checks:   max(0, now.Checks-drawn.Checks),
	}
	if now.HeadSHA != drawn.HeadSHA && now.HeadSHA != "" {
		// The page's checks were those of another commit.
		news.HeadSHA, news.Checks = now.HeadSHA, now.Checks
	}
	if now.State != drawn.State {
		news.State = now.State
	}
	return news
}

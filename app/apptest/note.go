package apptest

import "fmt"

// AddComment is Comment, and returns the comment's path in the API.
func (t Thread) AddComment(body string) string {
	t.by.App.T.Helper()
	return fmt.Sprint(t.by.RepoAPI(), "/issues/comments/", t.by.Post(t.IssueAPI()+"/comments", JSON{"body": body}).ID())
}

// AddReview is Review, and returns the path at which a PUT dismisses the review.
func (t Thread) AddReview(event string) string {
	t.by.App.T.Helper()
	return fmt.Sprint(t.PullAPI(), "/reviews/", t.by.Post(t.PullAPI()+"/reviews", JSON{"event": event}).ID(), "/dismissals")
}

// Enqueue says that the pull request has entered a merge queue.
func (t Thread) Enqueue() Thread {
	t.by.App.T.Helper()
	return t.do("PUT", t.PullAPI()+"/merge-queue", JSON{})
}

// Dequeue says that the merge queue has dropped the pull request.
func (t Thread) Dequeue(reason string) Thread {
	t.by.App.T.Helper()
	return t.do("DELETE", t.PullAPI()+"/merge-queue", JSON{"reason": reason})
}

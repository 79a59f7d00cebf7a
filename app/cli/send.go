package cli

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
)

type sendCommands struct {
	Issue   sendIssueCommand   `cmd:"" help:"Open an issue and print its address."`
	Comment sendCommentCommand `cmd:"" help:"Comment on an issue or a pull request and print its address."`
	Status  sendStatusCommand  `cmd:"" help:"Report the result of a check on a commit."`
}

type sendIssueCommand struct {
	sendFlags `embed:""`
	Repo      string   `arg:"" help:"The repository, as in acme/api."`
	Title     string   `arg:"" help:"The issue's title."`
	Body      string   `placeholder:"TEXT" help:"The description; - reads it from standard input."`
	Assignee  []string `placeholder:"LOGIN" help:"Whom to assign."`
}

func (c sendIssueCommand) Run(ctx context.Context, p Process) error {
	to, err := c.destination(p)
	if err != nil {
		return err
	}
	repo, err := repoAPI(c.Repo)
	if err != nil {
		return err
	}
	body, err := p.textOrStdin(c.Body)
	if err != nil {
		return err
	}
	return to.post(ctx, repo+"/issues", struct {
		Title     string   `json:"title"`
		Body      string   `json:"body"`
		Assignees []string `json:"assignees"`
	}{c.Title, body, c.Assignee})
}

type sendCommentCommand struct {
	sendFlags `embed:""`
	Thread    string `arg:"" help:"The thread, as in acme/api#12, or its address in Belfry."`
	Body      string `arg:"" help:"The comment; - reads it from standard input."`
}

func (c sendCommentCommand) Run(ctx context.Context, p Process) error {
	to, err := c.destination(p)
	if err != nil {
		return err
	}
	thread, err := input.ParseThreadAddress("thread", c.Thread)
	if err != nil {
		return misuse("%v", err)
	}
	if thread.Kind == model.Release || thread.Host != "" && thread.Host != input.HostOf(to.base) {
		return misuse("thread: must be an issue or a pull request of the Belfry at %s", to.base)
	}
	repo, err := repoAPI(thread.Repo)
	if err != nil {
		return err
	}
	body, err := p.textOrStdin(c.Body)
	if err != nil {
		return err
	}
	return to.post(ctx, fmt.Sprintf("%s/issues/%d/comments", repo, thread.Number), struct {
		Body string `json:"body"`
	}{body})
}

type sendStatusCommand struct {
	sendFlags `embed:""`
	Repo      string `arg:"" help:"The repository, as in acme/api."`
	SHA       string `arg:"" help:"The commit, as the pull request names its head."`
	State     string `arg:"" help:"pending, success, failure or error."`
	Context   string `default:"default" placeholder:"NAME" help:"The check's name, as in ci/test."`
}

func (c sendStatusCommand) Run(ctx context.Context, p Process) error {
	to, err := c.destination(p)
	if err != nil {
		return err
	}
	repo, err := repoAPI(c.Repo)
	if err != nil {
		return err
	}
	sha, err := input.ParseName("sha", c.SHA)
	if err != nil {
		return misuse("%v", err)
	}
	return to.post(ctx, repo+"/statuses/"+sha, struct {
		State   string `json:"state"`
		Context string `json:"context"`
	}{c.State, c.Context})
}

func repoAPI(slug string) (string, error) {
	owner, name, _ := strings.Cut(strings.Trim(slug, " /"), "/")
	if name == "" || strings.Contains(name, "/") {
		return "", misuse("repo: must be an owner and a name, as in acme/api, not %q", slug)
	}
	return "/api/repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name), nil
}

func (p Process) textOrStdin(text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	content, err := io.ReadAll(io.LimitReader(p.Stdin, model.MaxRequest+1))
	if err != nil {
		return "", err
	}
	if len(content) > model.MaxRequest {
		return "", fmt.Errorf("standard input is longer than the limit of %d characters", model.MaxBody)
	}
	return string(content), nil
}

package views

import (
	"context"
	"io"
	"net/url"
	"regexp"
	"strings"

	"belfry/app/input"
	"belfry/app/markdown"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
)

// Its HTML is whatever the text says, and is shown only after markdown.Sanitize.
var forgeMarkdown = newMarkdown(markdown.ForgeBlockParsers(), parser.DefaultInlineParsers(), html.WithUnsafe())

// ForgeMarkdown draws a text from a forge, with the HTML that templates and bots put in it. Its relative
// links lead to the forge, from the thread's address there. Draw it in an element that may hold blocks.
func ForgeMarkdown(source, threadURL string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		parsed, rest := markdown.WithinLimit(source)
		var page strings.Builder
		if err := forgeMarkdown.Write(&page, parsed); err != nil {
			return err
		}
		if rest != "" {
			rest = "<pre>" + templ.EscapeString(rest) + "</pre>"
		}
		_, err := io.WriteString(w, markdown.Sanitize(page.String(), linksFrom(threadURL))+rest)
		return err
	})
}

var (
	// threadInRepo is what a thread's path has after that of its repository.
	threadInRepo = regexp.MustCompile(`/-/.*|/(issues|pulls?|discussions|commit)/[^/]+$|/releases/tag/.*`)
	// uploadPath is how GitLab and Gitea link a file that was added to a text. Both mean it to follow the repository's address.
	uploadPath = regexp.MustCompile(`^/?(uploads|attachments)/[0-9a-f-]{32,36}(/|$)`)
)

// linksFrom gives the function that makes an address in a thread's text absolute, or empty if it may not be a link.
func linksFrom(threadURL string) func(string) string {
	thread, _ := url.Parse(input.SafeLink(threadURL)) // it has just been parsed
	repoPath := threadInRepo.ReplaceAllString(thread.Path, "")
	return func(address string) string {
		link, err := url.Parse(address)
		switch {
		case err != nil:
			return ""
		case link.Scheme == "mailto":
			return link.String()
		case link.Host == "" && uploadPath.MatchString(link.Path):
			link.Path = repoPath + "/" + strings.TrimPrefix(link.Path, "/")
		}
		return input.SafeLink(thread.ResolveReference(link).String())
	}
}

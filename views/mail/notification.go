package mail

import (
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

type notification struct {
	Repo       string
	Lead       string // the sentence up to the headline
	Headline   string
	Quote      string
	Paragraphs []string
	Failure    failure
	Button     link
	Because    string
	Footer     []link
}

var buttonWords = map[model.ThreadKind]string{
	model.Issue: "View the issue", model.Pull: "View the pull request", model.Release: "View the release",
	model.Discussion: "View the discussion", model.Build: "View the build", model.Commit: "View the commit",
	model.Alert: "View the alert", model.Deployment: "View the deployment", model.Other: "View it on the forge",
}

func (s Site) notification(d model.Delivery) notification {
	thread := d.Event.Thread
	n := notification{
		Repo:     thread.Repo.FullName,
		Lead:     rules.Lead(d.Notification) + ":",
		Headline: thread.Title,
		Quote:    s.quote(d),
		Failure:  s.failure([]model.Delivery{d}),
		Button:   link{buttonWords[thread.Kind], s.absolute(thread.Link())},
		Because:  because(d.Recipient, thread.Kind),
		Footer:   []link{{"Unsubscribe from this thread", s.Unsubscribe(thread.ID)}, s.settings()},
	}
	if thread.Title == "" {
		n.Lead, n.Headline = "", rules.Lead(d.Notification)
	}
	return n
}

func (n notification) sentence() string { return strings.TrimSpace(n.Lead + " " + n.Headline) }

func (n notification) text() string {
	var out strings.Builder
	out.WriteString(n.sentence() + "\n\n")
	if n.Quote != "" {
		out.WriteString("> " + n.Quote + "\n\n")
	}
	for _, paragraph := range n.Paragraphs {
		out.WriteString(paragraph + "\n\n")
	}
	if lines := n.Failure.text(""); len(lines) > 0 {
		out.WriteString(strings.Join(lines, "\n") + "\n\n")
	}
	if n.Button.URL != "" {
		out.WriteString(n.Button.Label + ":\n" + n.Button.URL + "\n\n")
	}
	return out.String() + footerText(n.Because, n.Footer)
}

func footerText(because string, links []link) string {
	lines := []string{"-- ", because}
	for _, l := range links {
		lines = append(lines, l.text())
	}
	return strings.Join(lines, "\n") + "\n"
}

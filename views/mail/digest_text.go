package mail

import (
	"slices"
	"strings"
)

// preview is what a list of mails shows beside the subject: what is addressed to the reader, if anything is.
func (d digest) preview() string {
	lines := d.Threads[0].Lines
	return lines[max(0, slices.IndexFunc(lines, func(l digestLine) bool { return l.IsAddressed }))].Sentence
}

func (d digest) text() string {
	lines := []string{d.Headline, ""}
	for _, t := range d.Threads {
		lines = append(lines, t.Repo+" ("+strings.ToLower(t.Reason.LabelOn(t.Kind))+")")
		for _, line := range t.Lines {
			lines = append(lines, "  "+line.When+"  "+line.Sentence)
			if line.Quote != "" {
				lines = append(lines, "    > "+line.Quote)
			}
		}
		if t.More != "" {
			lines = append(lines, "  "+t.More)
		}
		lines = append(lines, t.Failure.text("  ")...)
		lines = append(lines, "  "+t.Title.URL)
		if t.Unsubscribe != "" {
			lines = append(lines, "  Unsubscribe: "+t.Unsubscribe)
		}
		lines = append(lines, "")
	}
	if d.More != "" {
		lines = append(lines, d.More, "")
	}
	return strings.Join(append(lines, footerText(d.Because, d.Footer)), "\n")
}

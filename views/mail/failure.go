package mail

import (
	"fmt"
	"slices"

	"belfry/app/model"
)

// maxLogs is how many failed checks of a pull request a mail names.
const maxLogs = 20

// failure is the links that someone needs to look into failed checks. The zero value shows nothing.
type failure struct {
	Origin  []link // the commit and the pull request on which a branch failed
	Heading string
	Logs    []link // a check without a log has no URL
	More    string
}

// failure reads the deliveries of one thread.
func (s Site) failure(deliveries []model.Delivery) (f failure) {
	for _, d := range slices.Backward(deliveries) {
		if d.Event.Kind == model.BranchFailed {
			return s.branchFailure(d.Event)
		}
	}
	checks := failedChecks(deliveries)
	if len(checks) <= maxCheckLines {
		// The sentences name these checks already.
		checks = slices.DeleteFunc(checks, func(check model.Details) bool { return check.URL == "" })
	}
	for _, check := range checks[:min(len(checks), maxLogs)] {
		name := check.Check
		if slices.ContainsFunc(checks, func(other model.Details) bool { return other.Check == name && other.Workflow != check.Workflow }) && check.Workflow != "" {
			name = check.Workflow + " / " + name
		}
		f.Logs = append(f.Logs, link{name, check.URL})
	}
	f.Heading, f.More = "Failed", andMore(len(checks)-len(f.Logs))
	return f
}

func (s Site) branchFailure(event model.Event) failure {
	details := event.Details
	f := failure{
		Origin:  []link{{"Commit " + model.ShortSHA(details.SHA), details.URL}},
		Heading: "Failing",
		Logs:    model.Map(details.Logs, func(log model.CheckLog) link { return link{log.Name, log.URL} }),
		More:    andMore(details.Failing - len(details.Logs)),
	}
	if details.Pull != 0 {
		pull := model.Thread{Repo: event.Thread.Repo, Kind: model.Pull, Number: details.Pull}
		f.Origin = append(f.Origin, link{fmt.Sprint("Pull request ", details.Pull), s.absolute(pull.Path())})
	}
	return f
}

func failedChecks(deliveries []model.Delivery) (checks []model.Details) {
	for _, d := range deliveries {
		if d.Event.Kind == model.CheckFailed {
			checks = append(checks, d.Event.Details)
		}
	}
	return checks
}

// maxCheckLines is how many failed checks of a pull request get a line each in a digest. More share one.
const maxCheckLines = 2

// withChecksFolded leaves, of many failed checks, only the last, and names it for them all.
func withChecksFolded(deliveries []model.Delivery) (folded []model.Delivery) {
	checks := failedChecks(deliveries)
	if len(checks) <= maxCheckLines {
		return deliveries
	}
	left := len(checks)
	for _, d := range deliveries {
		if d.Event.Kind == model.CheckFailed {
			if left--; left > 0 {
				continue
			}
			d.Event.Details.Check = countChecks(checks)
		}
		folded = append(folded, d)
	}
	return folded
}

// countChecks counts several failed checks. They are "more" if others were failing before them.
func countChecks(checks []model.Details) string {
	if checks[len(checks)-1].Failing > len(checks) {
		return fmt.Sprintf("%d more checks", len(checks))
	}
	return fmt.Sprintf("%d checks", len(checks))
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("and %d more", n)
}

func (f failure) text(indent string) (lines []string) {
	for _, l := range f.Origin {
		lines = append(lines, indent+l.text())
	}
	if len(f.Logs) > 0 {
		lines = append(lines, indent+f.Heading+":")
	}
	for _, l := range f.Logs {
		lines = append(lines, indent+"  "+l.text())
	}
	if f.More != "" {
		lines = append(lines, indent+"  "+f.More)
	}
	return lines
}

func (l link) text() string {
	if l.URL == "" {
		return l.Label
	}
	return l.Label + ": " + l.URL
}

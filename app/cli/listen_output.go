package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
)

const eventWidth, messageWidth = 19, 48

// listenOutput words what `belfry listen` says. Only the line for each delivery goes to standard output.
type listenOutput struct{ lines, notes io.Writer }

func (o *listenOutput) started(l startedListener, page string, showSecret bool) {
	events := "all events"
	if len(l.Events) != 1 || l.Events[0] != string(model.AllEvents) {
		events = strings.Join(l.Events, ", ")
	}
	o.say(fmt.Sprintf("Forwarding %s of %s to %s", events, l.Owner, l.URL))
	if showSecret {
		o.say("Secret: " + l.Secret)
	}
	o.say("Log:    " + page)
	if l.Awaits != "" {
		o.say("Belfry has not heard of " + l.Owner + " yet. If it should have, check the name.")
	}
	if l.WasOff {
		o.say("There is a gap: this listener was switched off, and is now on again. Its log offers to recover what was kept meanwhile.")
	}
	if !l.Resumed {
		o.say("This listener is new, so it gets the events from now on. Ctrl-C stops it.")
	}
}

func (o *listenOutput) resumed(waiting int64) { o.say("Resumed. " + waited(waiting)) }

func (o *listenOutput) reconnected(waiting int64) { o.note("Connected again. " + waited(waiting)) }

func waited(deliveries int64) string {
	switch deliveries {
	case 0:
		return "No deliveries waited."
	case 1:
		return "1 delivery waited."
	default:
		return fmt.Sprintf("%d deliveries waited.", deliveries)
	}
}

func (o *listenOutput) cutOff(err error) { o.note(fmt.Sprintf("Trying until Belfry answers: %v", err)) }

func (o *listenOutput) stopped() {
	o.say(fmt.Sprintf("Stopped. Events wait for the same command for %d days.", model.ListenerLife/(24*time.Hour)))
}

// stateChanged tells why deliveries have stopped coming.
func (o *listenOutput) stateChanged(was model.WebhookState, now pollAnswer, page string) {
	switch {
	case now.State == was:
	case now.State == model.WebhookOff || now.State == model.WebhookDisabled:
		o.note(now.Summary + ". Switch the listener on at " + page)
	case now.State == model.WebhookProbing:
		o.note("The receiver keeps failing. One delivery at a time is tried now and then, and the others follow when it succeeds.")
	case was == model.WebhookOff || was == model.WebhookDisabled:
		o.note("The listener is on again.")
	}
}

func (o *listenOutput) forwarded(d signedDelivery, answer send.Answer) {
	status, remark := strconv.Itoa(answer.Status), ""
	if answer.Status == 0 {
		status, remark = "---", "  "+printable(answer.Detail)
	}
	if d.Attempt > 1 {
		remark += fmt.Sprintf("  (attempt %d)", d.Attempt)
	}
	fmt.Fprintf(o.lines, "%s  %-*s  %s  %s %5d ms%s\n",
		time.Now().Format(time.TimeOnly), eventWidth, printable(d.Event), fit(printable(d.Message), messageWidth), status, answer.DurationMS, remark)
}

func (o *listenOutput) say(text string) {
	fmt.Fprintln(o.notes, printable(text))
}

func (o *listenOutput) note(text string) { o.say(time.Now().Format(time.TimeOnly) + "  " + text) }

// printable removes what could steer a terminal, or turn the direction of the rest of the line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return -1
		}
		return r
	}, input.OneLine(strings.ToValidUTF8(text, "\uFFFD")))
}

// fit cuts or pads text to a number of a terminal's columns.
func fit(text string, columns int) string {
	used, cut, usedAtCut := 0, 0, 0
	for i, r := range text {
		if used < columns {
			cut, usedAtCut = i, used
		}
		if used += columnsOf(r); used > columns {
			return text[:cut] + "…" + strings.Repeat(" ", columns-usedAtCut-1)
		}
	}
	return text + strings.Repeat(" ", columns-used)
}

func columnsOf(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	default:
		return 1
	}
}

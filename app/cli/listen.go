package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"belfry/app/hub/webhook"
	"belfry/app/input"
	"belfry/app/send"
)

type listenCommand struct {
	Owner    string        `arg:"" help:"The repository or organization, as in acme/api or acme."`
	To       string        `required:"" placeholder:"URL" help:"Where to forward to, as in http://localhost:3000/hook."`
	Forge    bool          `help:"Forward the forge's own webhooks in place of Belfry's events."`
	Events   []string      `sep:"none" placeholder:"NAMES" help:"Only these events, separated by commas or spaces. Default: all."`
	Filter   string        `help:"Only events that match, as in \"base:main -is:bot\"."`
	Secret   string        `help:"What signs the requests. Default: BELFRY_LISTEN_SECRET, else one that is made and printed."`
	Header   []string      `sep:"none" placeholder:"'NAME: VALUE'" help:"An extra header. May be repeated."`
	Ordered  bool          `help:"Hold later events behind one that has failed."`
	Fresh    bool          `help:"Drop the events that wait from an earlier run, and start with a new listener."`
	Machine  string        `placeholder:"NAME" help:"This machine's name, by which a later run resumes. Default: its host name."`
	Timeout  time.Duration `default:"15s" help:"How long the receiver may take to answer."`
	Insecure bool          `help:"Do not check the receiver's certificate."`
	apiFlags `embed:""`
}

func (c listenCommand) Run(ctx context.Context, p Process) error {
	to, err := input.ParseListenerURL("--to", c.To)
	if err != nil {
		return misuse("%v", err)
	}
	if c.Timeout <= 0 {
		return misuse("--timeout: must be more than 0, as in 30s")
	}
	wanted, err := c.input(p, to)
	if err != nil {
		return err
	}
	client, err := c.client(p)
	if err != nil {
		return err
	}
	defer client.transport.CloseIdleConnections()
	run := listenRun{
		belfry: &listenerClient{apiClient: client}, receiver: send.NewForwarder(to, c.Timeout, c.Insecure),
		out: &listenOutput{lines: p.Stdout, notes: p.Stderr},
	}
	return run.listen(ctx, wanted)
}

func (c listenCommand) input(p Process, to *url.URL) (in webhook.ListenerInput, err error) {
	in = webhook.ListenerInput{
		Owner: c.Owner, Machine: strings.TrimSpace(c.Machine), URL: to.String(), Forge: c.Forge, Filter: c.Filter, Ordered: c.Ordered, Fresh: c.Fresh,
		Secret: cmp.Or(c.Secret, p.variable("BELFRY_LISTEN_SECRET")), Events: input.SplitEventNames(strings.Join(c.Events, ",")),
	}
	if len(c.Events) > 0 && len(in.Events) == 0 {
		return in, misuse("--events: names no event; leave it out to get all of them")
	}
	if in.Headers, err = input.ParseHeaderLines("--header", strings.Join(c.Header, "\n")); err != nil {
		return in, misuse("%v", err)
	}
	if in.Machine == "" {
		if in.Machine, err = os.Hostname(); err != nil {
			return in, fmt.Errorf("give --machine, since the host name cannot be read: %w", err)
		}
	}
	return in, nil
}

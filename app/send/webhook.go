package send

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/app/netfault"
)

const (
	maxRedirects = 3
	maxDetail    = 1024
	maxReplyKept = 8 << 10
	maxReplyRead = 64 << 10 // reading to the end lets the connection be used again
)

// Endpoint is where a webhook goes, and what signs it.
type Endpoint struct {
	URL          *url.URL
	PathIsSecret bool
	Secret       string
	OldSecrets   []string    // these sign webhook-signature too, for a while after a rotation
	Headers      http.Header // the webhook's extra ones, which may hold credentials
	InsecureSSL  bool
}

// Webhook is one delivery's request.
type Webhook struct {
	ID          string
	Event       model.EventKind
	ContentType string
	Body        []byte
	// A relayed webhook has the forge's own headers, and those that the forge would sign it with. Both replace Belfry's of the same name.
	ForgeHeader, ForgeProof http.Header
}

// Webhooks sends webhooks, keeping connections open between them.
type Webhooks struct {
	guard            *Guard
	timeout          time.Duration
	secure, insecure *http.Transport
}

// NewWebhooks makes a sender. The timeout covers one whole attempt, including reading the reply.
func NewWebhooks(guard *Guard, timeout time.Duration) *Webhooks {
	w := &Webhooks{guard: guard, timeout: timeout, secure: guard.Transport(), insecure: guard.Transport()}
	w.insecure.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
	return w
}

// Close closes the connections that are idle.
func (w *Webhooks) Close() {
	w.secure.CloseIdleConnections()
	w.insecure.CloseIdleConnections()
}

// Send makes one attempt, with now as its timestamp. It also returns the wait that
// the receiver asked for with Retry-After.
func (w *Webhooks) Send(ctx context.Context, to Endpoint, hook Webhook, now model.Time) (model.Attempt, time.Duration) {
	attempt, reply := w.send(ctx, to, outgoing{Webhook: hook, method: http.MethodPost}, now)
	return attempt, netfault.RetryAfter(reply.header, now.UTC())
}

// outgoing is a Webhook with what a chat service adds to it.
type outgoing struct {
	Webhook
	method  string
	header  http.Header
	secrets []string
}

// send also returns the last reply, with nothing redacted.
func (w *Webhooks) send(ctx context.Context, to Endpoint, hook outgoing, now model.Time) (attempt model.Attempt, reply endpointReply) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, w.timeout)
	defer cancel()

	headers, secrets := headersOf(to, hook, now)
	attempt.At = now
	for at, hops := to.URL, 0; at != nil; hops++ {
		shown, hidden := splitURL(at, to.PathIsSecret)
		secrets = append(secrets, hidden...)
		header := headers.sentTo(isSameOrigin(at, to.URL))
		attempt.URL, attempt.Headers = scrub(shown, hook.secrets), redactHeaders(header, headers.private)

		var err error
		reply, err = w.request(ctx, hook.method, at, to.InsecureSSL, header, hook.Body)
		attempt.Status, attempt.Reply = reply.status, reply.body
		if err != nil {
			attempt.Fault, attempt.Detail = w.faultOf(err)
			attempt.RawError = truncateText(scrub(err.Error(), secrets), maxDetail)
			break
		}
		attempt.Fault, attempt.Detail = faultOfStatus(reply.status)
		if attempt.Fault != model.FaultRedirected {
			break
		}
		at = w.follow(&attempt, at, reply.header.Get("Location"), hops, to.PathIsSecret)
	}
	attempt.Reply = truncateText(scrub(attempt.Reply, secrets), maxReplyKept)
	attempt.Detail = truncateText(scrub(attempt.Detail, secrets), maxDetail)
	attempt.Duration = time.Since(began)
	return attempt, reply
}

// IsSameServer tells whether two URLs have the same scheme, host and port.
func IsSameServer(a, b string) bool {
	first, errFirst := url.Parse(strings.TrimSpace(a))
	second, errSecond := url.Parse(strings.TrimSpace(b))
	return errFirst == nil && errSecond == nil && isSameOrigin(first, second)
}

func isSameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

type endpointReply struct {
	status int
	header http.Header
	body   string
}

func (w *Webhooks) request(ctx context.Context, method string, at *url.URL, insecure bool, header http.Header, body []byte) (endpointReply, error) {
	request, err := http.NewRequestWithContext(ctx, method, at.String(), bytes.NewReader(body))
	if err != nil {
		return endpointReply{}, err
	}
	request.Header = header
	response, err := w.transport(insecure).RoundTrip(request)
	if err != nil {
		return endpointReply{}, err
	}
	defer response.Body.Close()
	// The status still counts if the body breaks off.
	reply, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyRead))
	return endpointReply{response.StatusCode, response.Header, string(reply)}, nil
}

func (w *Webhooks) transport(insecure bool) *http.Transport {
	if insecure {
		return w.insecure
	}
	return w.secure
}

// follow returns where a redirect leads. If it must not be followed, follow adds the reason to the attempt and returns nil.
func (w *Webhooks) follow(attempt *model.Attempt, from *url.URL, location string, hops int, pathIsSecret bool) *url.URL {
	next, err := from.Parse(location)
	if location == "" || err != nil {
		attempt.Detail += " without a usable Location"
		return nil
	}
	attempt.Detail += " to " + RedactURL(next, pathIsSecret)
	if attempt.Status != http.StatusTemporaryRedirect && attempt.Status != http.StatusPermanentRedirect {
		attempt.Detail += ". Only 307 and 308 are followed, so change the webhook's URL"
		return nil
	}
	if hops == maxRedirects {
		attempt.Detail += fmt.Sprintf(". At most %d redirects are followed", maxRedirects)
		return nil
	}
	if _, err := w.guard.Parse(next.String()); err != nil {
		attempt.Fault = model.FaultBlocked
		if _, isBlocked := errors.AsType[*BlockedError](err); isBlocked {
			attempt.Detail += ": " + err.Error()
		} else {
			attempt.Detail += ". That address " + err.Error()
		}
		return nil
	}
	return next
}

// truncateText is the start of text as valid UTF-8, in at most limit bytes.
func truncateText(text string, limit int) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), limit)], "")) // a slice would keep the whole text in memory
}

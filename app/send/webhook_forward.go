package send

import (
	"context"
	"crypto/tls"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"belfry/app/model"
	"belfry/app/netfault"
)

// An attempt for a listener has three steps. Belfry signs the request (Sign), `belfry listen`
// sends it from its own machine (Forwarder), and Belfry logs the answer (Signed.Attempt).

// Signed is a request's headers, and what its log must not show.
type Signed struct {
	Header http.Header

	at      model.Time
	to      Endpoint
	private http.Header
	secrets []string
}

// Sign gives the headers that Send would send at that time.
func Sign(to Endpoint, hook Webhook, at model.Time) Signed {
	headers, secrets := headersOf(to, outgoing{Webhook: hook}, at)
	header := headers.sentTo(true)
	maps.DeleteFunc(header, func(_ string, values []string) bool { return values == nil })
	return Signed{Header: header, at: at, to: to, private: headers.private, secrets: secrets}
}

// Answer is what became of a forwarded request. It has a status or a fault.
type Answer struct {
	DurationMS int64       `json:"duration_ms"`
	Status     int         `json:"status"`
	Reply      string      `json:"reply"`
	Location   string      `json:"location"`
	RetryAfter string      `json:"retry_after"`
	Fault      model.Fault `json:"fault"`
	Detail     string      `json:"detail"`
}

// Attempt is the answer as the log keeps it, with the wait that the receiver asked for.
func (s Signed) Attempt(answer Answer, now model.Time) (model.Attempt, time.Duration) {
	shown, hidden := splitURL(s.to.URL, s.to.PathIsSecret)
	secrets := slices.Concat(s.secrets, hidden)
	attempt := model.Attempt{
		At: s.at, Duration: time.Duration(answer.DurationMS) * time.Millisecond, URL: shown, Headers: redactHeaders(s.Header, s.private),
		Status: answer.Status, Fault: answer.Fault, Detail: answer.Detail,
	}
	if answer.Status != 0 {
		attempt.Fault, attempt.Detail = faultOfStatus(answer.Status)
	}
	if attempt.Fault == model.FaultRedirected {
		if next, err := s.to.URL.Parse(answer.Location); err == nil && answer.Location != "" {
			attempt.Detail += " to " + RedactURL(next, s.to.PathIsSecret)
		}
		attempt.Detail += ". A listener follows no redirect, so change --to"
	}
	attempt.Reply = truncateText(scrub(answer.Reply, secrets), maxReplyKept)
	attempt.Detail = truncateText(scrub(attempt.Detail, secrets), maxDetail)
	return attempt, netfault.RetryAfter(http.Header{"Retry-After": {answer.RetryAfter}}, now.UTC())
}

// Forwarder posts to one URL and to no other. It has no guard, since whoever runs it chose that URL for their own machine.
type Forwarder struct {
	to     *url.URL
	sender Webhooks
}

// NewForwarder makes a Forwarder. The timeout covers one whole attempt.
func NewForwarder(to *url.URL, timeout time.Duration, insecure bool) *Forwarder {
	// A server under development restarts often, so no connection is kept.
	transport := &http.Transport{
		DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: maxReplyRead,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: insecure},
	}
	return &Forwarder{to: to, sender: Webhooks{timeout: timeout, secure: transport}}
}

// Forward makes one attempt. isDown tells that nothing accepted the connection.
func (f *Forwarder) Forward(ctx context.Context, header http.Header, body []byte) (answer Answer, isDown bool) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, f.sender.timeout)
	defer cancel()
	reply, err := f.sender.request(ctx, http.MethodPost, f.to, false, header, body)
	answer = Answer{
		DurationMS: time.Since(began).Milliseconds(), Status: reply.status, Reply: reply.body,
		Location: reply.header.Get("Location"), RetryAfter: reply.header.Get("Retry-After"),
	}
	if err != nil {
		answer.Fault, answer.Detail = f.sender.faultOf(err)
	}
	op, isOp := errors.AsType[*net.OpError](err)
	return answer, isOp && op.Op == "dial"
}

// IsUp tells whether something accepts connections at the URL's host and port. It sends nothing.
func (f *Forwarder) IsUp(ctx context.Context) bool {
	port := f.to.Port()
	if port == "" {
		port = f.to.Scheme
	}
	conn, err := (&net.Dialer{Timeout: f.sender.timeout}).DialContext(ctx, "tcp", net.JoinHostPort(f.to.Hostname(), port))
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

package send

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
)

// requestHeaders are the headers of one attempt.
type requestHeaders struct {
	public http.Header
	// These hold credentials. They go only to the webhook's own origin, and never to one that a redirect names.
	private http.Header
}

func (h requestHeaders) sentTo(isOwnOrigin bool) http.Header {
	header := make(http.Header, len(h.public)+len(h.private))
	if isOwnOrigin {
		maps.Copy(header, h.private)
	}
	maps.Copy(header, h.public)
	return header
}

// headersOf also lists what must not be kept if the reply echoes it.
func headersOf(to Endpoint, hook outgoing, now model.Time) (h requestHeaders, secrets []string) {
	h.public, secrets = signedHeader(to, hook.Webhook, now)
	h.private = http.Header{}
	maps.Copy(h.private, to.Headers)
	for _, more := range []http.Header{hook.header, hook.ForgeHeader, hook.ForgeProof} {
		maps.Copy(h.public, more)
	}
	for name, values := range h.public {
		// GitLab's proof is the secret itself.
		if name == "Authorization" || hook.ForgeProof[name] != nil && values[0] == to.Secret {
			h.private[name] = values
			delete(h.public, name)
		}
	}
	if user := to.URL.User; user != nil {
		password, _ := user.Password()
		(&http.Request{Header: h.private}).SetBasicAuth(user.Username(), password)
	}
	for _, values := range hook.ForgeProof {
		secrets = append(secrets, values[0][strings.Index(values[0], "=")+1:])
	}
	for _, values := range to.Headers {
		_, afterScheme, _ := strings.Cut(values[0], " ")
		secrets = append(secrets, values[0], afterScheme)
	}
	return h, append(secrets, hook.secrets...)
}

func signedHeader(to Endpoint, hook Webhook, now model.Time) (header http.Header, secrets []string) {
	timestamp := strconv.FormatInt(now.UTC().Unix(), 10)
	standard := standardSignature(to.Secret, hook.ID, timestamp, hook.Body)
	secrets = []string{to.Secret, standard}
	signatures := []string{"v1," + standard}
	for _, secret := range to.OldSecrets {
		old := standardSignature(secret, hook.ID, timestamp, hook.Body)
		secrets = append(secrets, secret, old)
		signatures = append(signatures, "v1,"+old)
	}
	header = http.Header{
		"Content-Type":      {hook.ContentType},
		"User-Agent":        {"Belfry-Webhook"},
		"X-Belfry-Event":    {string(hook.Event)},
		"X-Belfry-Delivery": {hook.ID},
		"Webhook-Id":        {hook.ID},
		"Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {strings.Join(signatures, " ")},
		// Not sent. It lets net/http dial again when a kept connection turns out to be closed.
		"Idempotency-Key": nil,
	}
	if hook.ForgeProof == nil {
		hub := hubSignature(to.Secret, hook.Body)
		header["X-Hub-Signature-256"], secrets = []string{"sha256=" + hub}, append(secrets, hub)
	}
	return header, secrets
}

// ownHeaders are those that signedHeader sets, and those that belong to HTTP itself.
var ownHeaders = []string{
	"Content-Type", "User-Agent", "Webhook-Id", "Webhook-Timestamp", "Webhook-Signature", "Idempotency-Key", "X-Hub-Signature-256",
	"Host", "Content-Length", "Content-Encoding", "Transfer-Encoding", "Accept-Encoding", "Connection", "Keep-Alive", "Proxy-Connection",
	"Expect", "Te", "Trailer", "Upgrade",
}

// OwnsHeader tells whether Belfry decides a webhook's header of this canonical name.
func OwnsHeader(name string) bool {
	return strings.HasPrefix(name, "X-Belfry-") || slices.Contains(ownHeaders, name)
}

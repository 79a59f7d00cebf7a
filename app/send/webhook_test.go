package send_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/app/netfault"
	"belfry/app/send"
)

const secret = "It's a Secret to Everybody"

var (
	helloBody = send.Webhook{ID: "dlv_1", Event: model.Ping, ContentType: "application/json", Body: []byte("Hello, World!")}
	noon      = model.At(time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC))
)

func newSender(t *testing.T, guard *send.Guard, timeout time.Duration) *send.Webhooks {
	sender := send.NewWebhooks(guard, cmp.Or(timeout, time.Minute))
	t.Cleanup(sender.Close)
	return sender
}

func endpoint(t *testing.T, raw string) send.Endpoint {
	t.Helper()
	u, err := url.Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	return send.Endpoint{URL: u, Secret: secret}
}

func try(t *testing.T, raw string, allowed ...string) model.Attempt {
	t.Helper()
	attempt, _ := newSender(t, newGuard(t, allowed...), 0).Send(t.Context(), endpoint(t, raw), helloBody, noon)
	return attempt
}

func wantSummary(t *testing.T, attempt model.Attempt, start string) {
	t.Helper()
	if !strings.HasPrefix(attempt.Summary(), start) {
		t.Errorf("the attempt says %q, want %q", attempt.Summary(), start)
	}
}

func TestSignaturesFitThePublishedVectors(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	sender, to := newSender(t, newGuard(t, receiver.Host), 0), endpoint(t, receiver.URL)
	sender.Send(t.Context(), to, helloBody, noon)
	to.Secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	sender.Send(t.Context(), to, send.Webhook{ID: "msg_p5jXN8AQM9LWM0D4loKWxJek", Body: []byte(`{"test": 2432232314}`)}, 1614265330_000)

	got := receiver.Requests()
	if sum := got[0].Header.Get("X-Hub-Signature-256"); sum != "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17" {
		t.Errorf("GitHub's vector gives %s", sum)
	}
	if sum := got[1].Header.Get("webhook-signature"); sum != "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=" {
		t.Errorf("the Standard Webhooks vector gives %s", sum)
	}
	for i, key := range []string{secret, to.Secret} {
		if err := got[i].Verify(key); err != nil {
			t.Errorf("secret %q: %v", key, err)
		}
	}
	if n := receiver.Connections(); n != 1 {
		t.Errorf("two deliveries used %d connections", n)
	}
}

func TestFaultsAreToldInWords(t *testing.T) {
	t.Parallel()
	for want, answer := range map[string]http.HandlerFunc{
		"Delivered": hooktest.Status(204),
		"Your endpoint refused it: 401 Unauthorized":                              hooktest.Status(401),
		"Your server broke: 503 Service Unavailable":                              hooktest.Status(503),
		"Could not be reached: the connection was closed without an answer":       hooktest.Drop,
		"Your endpoint redirected it: 307 Temporary Redirect without a usable Lo": hooktest.Status(307),
	} {
		receiver := hooktest.New(t)
		receiver.Answer(answer)
		wantSummary(t, try(t, receiver.URL, receiver.Host), want)
	}
	wantSummary(t, try(t, "http://nowhere.test/"), "Could not be reached: the name nowhere.test was not found")

	plain := hooktest.New(t)
	wantSummary(t, try(t, "https://"+plain.Host, plain.Host), "Could not be reached: that port does not offer an encrypted (TLS) connection")

	gone := httptest.NewServer(nil)
	gone.Close()
	wantSummary(t, try(t, gone.URL, gone.Listener.Addr().String()), "Could not be reached: the connection was refused")

	plain.Answer(hooktest.Hang(nil))
	attempt, _ := newSender(t, newGuard(t, plain.Host), 50*time.Millisecond).Send(t.Context(), endpoint(t, plain.URL), helloBody, noon)
	wantSummary(t, attempt, "Timed out: no answer within 50ms")
}

func TestOnly307And308AreFollowed(t *testing.T) {
	t.Parallel()
	for _, status := range []int{301, 302, 303, 307, 308} {
		receiver := hooktest.New(t)
		receiver.AnswerAt("/old", hooktest.Status(status, "Location", "/new"))
		attempt, got := try(t, receiver.URL+"/old", receiver.Host), receiver.Requests()
		if status < 307 {
			wantSummary(t, attempt, fmt.Sprintf("Your endpoint redirected it: %d %s to %s/new.", status, http.StatusText(status), receiver.URL))
			if len(got) != 1 {
				t.Errorf("%d was followed", status)
			}
			continue
		}
		wantSummary(t, attempt, "Delivered")
		if last := got[len(got)-1]; last.Path != "/new" || last.Method != http.MethodPost || last.Verify(secret) != nil {
			t.Errorf("after %d came %+v", status, last)
		}
	}
}

func TestARedirectLoopEndsAfterThree(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(hooktest.Status(307, "Location", "/again"))
	if attempt := try(t, receiver.URL, receiver.Host); attempt.Fault != model.FaultRedirected || len(receiver.Requests()) != 4 {
		t.Errorf("%d requests ended in %q", len(receiver.Requests()), attempt.Summary())
	}
}

func TestARedirectCannotLeadPastTheGuard(t *testing.T) {
	t.Parallel()
	receiver, inside := hooktest.New(t), hooktest.New(t)
	guard := newGuard(t, receiver.Host)
	guard.Resolver = hooktest.Resolver(func(string) netip.Addr { return netip.MustParseAddr("127.0.0.1") })
	for _, location := range []string{inside.URL, strings.Replace(inside.URL, "127.0.0.1", "inside.test", 1)} {
		receiver.Answer(hooktest.Status(307, "Location", location))
		attempt, _ := newSender(t, guard, 0).Send(t.Context(), endpoint(t, receiver.URL), helloBody, noon)
		wantSummary(t, attempt, "Blocked by policy")
	}
	if inside.Connections() != 0 {
		t.Error("the refused address was connected to")
	}
}

func TestANameThatLaterResolvesInwardIsBlockedAtTheSocket(t *testing.T) {
	t.Parallel()
	inside, guard := hooktest.New(t), newGuard(t)
	var moved atomic.Bool
	guard.Resolver = hooktest.Resolver(func(string) netip.Addr {
		if moved.Load() {
			return netip.MustParseAddr("127.0.0.1")
		}
		return netip.Addr{}
	})
	raw := strings.Replace(inside.URL, "127.0.0.1", "moving.test", 1)
	u, err := guard.Check(t.Context(), raw)
	if err != nil {
		t.Fatal(err)
	}
	moved.Store(true)
	attempt, _ := newSender(t, guard, 0).Send(t.Context(), send.Endpoint{URL: u, InsecureSSL: true}, helloBody, noon)
	wantSummary(t, attempt, "Blocked by policy: moving.test resolves to an address that is not public. To allow it, Belfry's operator can add "+u.Host)
	if inside.Connections() != 0 {
		t.Error("the refused address was connected to")
	}
}

func TestProxyVariablesAreIgnored(t *testing.T) {
	proxy, receiver := hooktest.New(t), hooktest.New(t)
	t.Setenv("HTTP_PROXY", proxy.URL)
	host := strings.Replace(receiver.Host, "127.0.0.1", "ci.test", 1)
	guard := newGuard(t, host)
	guard.Resolver = hooktest.Resolver(func(string) netip.Addr { return netip.MustParseAddr("127.0.0.1") })
	newSender(t, guard, 0).Send(t.Context(), endpoint(t, "http://"+host), helloBody, noon)
	if proxy.Connections() != 0 || len(receiver.Requests()) != 1 {
		t.Error("the request did not go straight to the receiver")
	}
}

func TestCredentialsStayWithTheirOriginAndOutOfTheRecord(t *testing.T) {
	t.Parallel()
	first, second := hooktest.New(t), hooktest.New(t)
	first.AnswerAt("/away", hooktest.Status(308, "Location", second.URL))
	first.Answer(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL, r.Header, secret) })

	attempt := try(t, "http://deploy:hunter2-pass@"+first.Host+"/echo?token=query-token", first.Host)
	header := first.Requests()[0].Header
	if user, password, _ := (&http.Request{Header: header}).BasicAuth(); user != "deploy" || password != "hunter2-pass" {
		t.Errorf("the receiver got %q, %q", user, password)
	}
	record := fmt.Sprintf("%+v", attempt)
	for _, hidden := range []string{
		secret, "hunter2-pass", "query-token", header.Get("Authorization")[6:], header.Get("X-Hub-Signature-256")[7:], header.Get("Webhook-Signature")[3:],
	} {
		if strings.Contains(record, hidden) {
			t.Errorf("the record holds %q:\n%s", hidden, record)
		}
	}

	try(t, "http://deploy:hunter2-pass@"+first.Host+"/away", first.Host, second.Host)
	if got := second.Requests()[0].Header.Get("Authorization"); got != "" {
		t.Errorf("another origin was given %q", got)
	}
}

func TestAnEchoedSignatureIsRedactedHoweverItIsEscaped(t *testing.T) {
	t.Parallel()
	for name, escaper := range map[string]*strings.Replacer{
		"JSON":       strings.NewReplacer("/", `\/`, "+", `\u002B`, "=", `\u003d`, "!", `\u0021`),
		"JSON twice": strings.NewReplacer("/", `\\\/`),
		"HTML":       strings.NewReplacer("/", "&#x2F;", "+", "&#43;", "=", "&equals;"),
		"URL":        strings.NewReplacer("/", "%2F", "+", "%2b", "=", "%3D"),
	} {
		receiver := hooktest.New(t)
		receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, escaper.Replace("got "+r.Header.Get("Webhook-Signature")+" with "+r.URL.Query().Get("key")+"."))
		})
		if reply := try(t, receiver.URL+"?key=to/ken%2B1!%FF", receiver.Host).Reply; reply != "got v1,REDACTED with REDACTED." {
			t.Errorf("%s: the reply is kept as %q", name, reply)
		}
	}
}

func TestInsecureSSLSkipsTheCertificateCheck(t *testing.T) {
	t.Parallel()
	receiver := hooktest.NewTLS(t)
	sender, to := newSender(t, newGuard(t, receiver.Host), 0), endpoint(t, receiver.URL)
	to.InsecureSSL = true
	attempt, _ := sender.Send(t.Context(), to, helloBody, noon)
	wantSummary(t, attempt, "Delivered")
	to.InsecureSSL = false
	attempt, _ = sender.Send(t.Context(), to, helloBody, noon)
	wantSummary(t, attempt, "Your certificate was not accepted: the certificate is self-signed")
}

func TestAHugeReplyIsCutAndKeptAsText(t *testing.T) {
	t.Parallel()
	receiver, written := hooktest.New(t), make(chan int, 1)
	receiver.Answer(func(w http.ResponseWriter, _ *http.Request) {
		chunk, total := []byte(strings.Repeat("é\xff\x00.", 1<<14)), 0
		for err := error(nil); err == nil && total < 1<<30; total += len(chunk) {
			_, err = w.Write(chunk)
		}
		written <- total
	})
	attempt := try(t, receiver.URL, receiver.Host)
	if n := len(attempt.Reply); n > 8<<10 || n < 8<<10-3 || !utf8.ValidString(attempt.Reply) {
		t.Errorf("%d bytes were kept; valid UTF-8: %v", n, utf8.ValidString(attempt.Reply))
	}
	if total := <-written; total >= 1<<30 {
		t.Error("the whole gigabyte was read")
	}
}

func TestAReplyThatNeverEndsIsCutOffAtTheTimeout(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "o")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	attempt, _ := newSender(t, newGuard(t, receiver.Host), 2*time.Second).Send(t.Context(), endpoint(t, receiver.URL), helloBody, noon)
	if attempt.Fault != model.NoFault || attempt.Reply != "o" {
		t.Errorf("got %+v", attempt)
	}
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "Mon, 02 Mar 2026 12:10:00 GMT": 10 * time.Minute, "Mon, 02 Mar 2026 11:00:00 GMT": 0,
		"": 0, "-5": 0, "soon": 0, "99999999999999999999": (1<<31 - 1) * time.Second,
	} {
		if got := netfault.RetryAfter(http.Header{"Retry-After": {value}}, noon.UTC()); got != want {
			t.Errorf("%q gives %v, want %v", value, got, want)
		}
	}
}

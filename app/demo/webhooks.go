package demo

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"belfry/app/hub"
	"belfry/app/model"
)

// StartReceiver starts, on loopback, the service that the sample webhooks post
// to. It fails now and then, so that the delivery log has something to tell.
func StartReceiver() *httptest.Server {
	var requests atomic.Int64
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/sample-deploy" && r.Header.Get("X-Belfry-Event") == string(model.ReleasePublished):
			http.Error(w, `{"error": "no environment is set up for this tag"}`, http.StatusUnprocessableEntity)
		case requests.Add(1)%9 == 0:
			http.Error(w, "The sample service is restarting.", http.StatusServiceUnavailable)
		}
	}))
}

func (d *Demo) addWebhooks(ctx context.Context, receiver string) error {
	deploys := []string{string(model.PullMerged), string(model.ReleasePublished)}
	for _, sample := range []struct {
		owner string
		in    hub.WebhookInput
	}{
		{Org + "/api", hub.WebhookInput{URL: new(receiver + "/sample-ci")}},
		{Org + "/api", hub.WebhookInput{URL: new(receiver + "/sample-deploy"), Events: &deploys}},
		{Org, hub.WebhookInput{URL: new(receiver + "/sample-chat/token"), Events: &deploys, Format: new(string(model.FormatSlack))}},
	} {
		if _, _, err := d.hub.CreateWebhook(ctx, d.users[Admin], sample.owner, sample.in); err != nil {
			return err
		}
	}
	return nil
}

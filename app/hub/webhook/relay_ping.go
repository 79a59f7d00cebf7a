package webhook

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"belfry/app/model"
	"belfry/app/relay"
	"belfry/db"
)

// queueRelayPing sends what the forge's receivers take for a test. In the log it is a ping, whatever the forge calls it.
func (e *Endpoints) queueRelayPing(ctx context.Context, tx *db.Tx, hook model.Webhook, user model.User) (model.WebhookDelivery, error) {
	owner, repo := hook.Owner, hook.Owner.Repo
	ping := relay.Ping{
		DeliveryID: uuid.NewString(), HookID: int64(hook.ID), Events: hook.Events, ForgeURL: owner.Connection.URL, Sender: user.Login, At: tx.Now,
		RepoURL: repo.ForgeURL, DefaultBranch: repo.DefaultBranch, IsPrivate: repo.ID == 0 || repo.IsPrivate,
	}
	if org, _, isRepo := strings.Cut(owner.Name(), "/"); !owner.IsWholeConnection() {
		if ping.Owner = (relay.Named{ID: owner.Org.ForgeID, Name: org}); isRepo {
			ping.Repo = relay.Named{ID: repo.ForgeID, Name: owner.Name()}
		}
	}
	request := relay.Of(owner.Connection.Kind).Ping(ping)
	event := relay.Event{DeliveryID: ping.DeliveryID, Header: request.Header}
	payloadID, err := e.storeRelayed(ctx, tx, event, request.Body, nil, user.Login+" tested a relay of "+owner.Name())
	if err != nil {
		return model.WebhookDelivery{}, err
	}
	return queueAndWake(ctx, tx, hook, pendingDelivery(tx, hook.ID, payloadID, model.Ping, atOnce))
}

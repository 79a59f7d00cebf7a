package webhook

import (
	"context"
	"maps"
	"strings"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/app/relay"
	"belfry/db"
)

// curlOf writes the command for the settings that the webhook has now.
func (e *Endpoints) curlOf(ctx context.Context, delivery model.WebhookDelivery, request loggedRequest) (model.CurlCommand, error) {
	hook := delivery.Webhook
	row, err := e.db.WebhookByID(ctx, hook.ID)
	if err != nil {
		return model.CurlCommand{}, db.OrNotFound(err, "webhook")
	}
	target, err := e.webhookURL(row)
	if err != nil {
		return model.CurlCommand{}, err
	}
	c := newCurl(delivery, *target, row.IsPathSecret)
	c.header.Set("Content-Type", "application/json")
	c.header.Set("User-Agent", "Belfry-Webhook")
	c.header.Set("X-Belfry-Event", string(delivery.Event))
	c.header.Set("X-Belfry-Delivery", delivery.ID)
	if request.message != nil {
		to, err := e.storedAddress(row)
		if err != nil {
			return model.CurlCommand{}, err
		}
		c.writeChat(serviceOf(hook.Format), to, *request.message)
	} else {
		maps.Copy(c.header, request.Header)
		c.setBody(request.Body)
		if secret := c.signStandard(); request.isRelayed {
			c.forge = relay.Of(hook.Owner.Connection.Kind)
			c.signAsForge(request.Request, secret)
		} else {
			c.header.Set("X-Hub-Signature-256", "sha256="+c.hexHMAC(WholeBody, "sha256"))
		}
	}
	for _, name := range hook.HeaderNames {
		if c.header.Values(name) == nil {
			c.header.Set(name, c.variable("HEADER_"+name, "the value of the header "+name))
		}
	}
	return c.command(), nil
}

// writeChat signs nothing, since no chat service checks a signature and the page never shows a chat's secret.
func (c *curl) writeChat(service *chat.Service, stored model.ChatAddress, message model.ChatMessage) {
	to := model.ChatAddress{URL: c.url, Room: stored.Room}
	if stored.Token != "" {
		to.Token = c.variable("TOKEN", "the token for "+service.Label)
	}
	// Only a real token shows whether the service takes it as a user and a password, which would hide the placeholder in base64.
	if strings.HasPrefix(service.Write(stored, message).Header.Get("Authorization"), "Basic ") {
		c.login, to.Token = to.Token, ""
	}
	request := service.Write(to, message)
	c.method, c.url = request.Method, request.URL
	maps.Copy(c.header, request.Header)
	if c.login != "" {
		c.header.Del("Authorization")
	}
	c.setBody(request.Body)
}

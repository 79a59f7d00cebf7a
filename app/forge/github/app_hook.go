package github

import (
	"context"
	"fmt"
	"net/http"

	"belfry/app/forge/rest"
)

const appHookPath = "/app/hook/config"

// HookFault says what in the settings of the App's webhook keeps it from reaching url. It is empty if nothing does.
func (a *App) HookFault(ctx context.Context, url string) (string, error) {
	config, err := rest.Get[hookConfig](ctx, a.client, appHookPath)
	switch {
	case rest.Is(err, rest.Missing), err == nil && config.URL == "":
		return "is switched off", nil
	case err != nil:
		return "", asAppFault(err)
	case config.URL != url:
		return fmt.Sprintf("goes to %.200s, which is not this Belfry", config.URL), nil
	default:
		return "", nil
	}
}

// SetHook points the App's webhook at url. No call can switch it on.
func (a *App) SetHook(ctx context.Context, url, secret string) error {
	_, err := a.client.Do(ctx, http.MethodPatch, appHookPath, hookConfig{URL: url, ContentType: "json", Secret: secret}, nil)
	return err
}

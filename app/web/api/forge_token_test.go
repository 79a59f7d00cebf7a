package api_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

const forgeTokens = "/api/user/forge-tokens"

func TestAnOwnTokenIsAddedListedChangedAndRemoved(t *testing.T) {
	connectiontest.OnEachForge(t, func(_ *testing.T, w connectiontest.World) {
		root, token := w.Admin(), w.Forge.Account("alice").Token().Secret
		root.Post(forgeTokens, apptest.JSON{"kind": w.Forge.Kind, "url": w.Forge.URL, "connection": "corp", "token": token}).
			Want(http.StatusCreated, `"connection":"corp"`, `"forge_login":"alice"`, `"writes_back":true`, `"error":null`).WantNot(token)
		root.Patch(forgeTokens+"/corp", apptest.JSON{"writes_back": false}).Want(http.StatusOK, `"writes_back":false`).WantNot(token)
		root.Get(forgeTokens).Want(http.StatusOK, `"writes_back":false`).WantNot(token)
		w.As("bob").Get(forgeTokens).Want(http.StatusOK, `"items":[]`)

		root.Delete(forgeTokens + "/corp").Want(http.StatusNoContent)
		root.Get(forgeTokens).Want(http.StatusOK, `"items":[]`)
		root.Try(http.MethodDelete, forgeTokens+"/corp", nil).Want(http.StatusNotFound, "token for")
	})
}

func TestABadRequestForAnOwnTokenNamesItsCause(t *testing.T) {
	t.Parallel()
	w := connectiontest.NewWorld(t, model.Gitea)
	root, token := w.Admin(), w.Forge.Account("alice").Token().Secret
	root.Post(forgeTokens, apptest.JSON{"kind": "gitea", "url": w.Forge.URL, "connection": "corp", "token": token})
	for want, body := range map[string]apptest.JSON{
		"connection: is required":   {"token": token},
		"there is no connection":    {"connection": "other", "token": token},
		"token: is required":        {"connection": "corp"},
		"lacks the scope read:user": {"connection": "corp", "token": w.Forge.Account("bob").Token("write:notification", "read:issue", "read:repository").Secret},
		"linked to another Belfry":  {"connection": "corp", "token": token},
		`unknown field \"scopes`:    {"connection": "corp", "token": token, "scopes": "all"},
		"kind: ":                    {"kind": "sourcehut", "url": w.Forge.URL, "token": token},
		"url: ":                     {"kind": "gitea", "token": token},
		"token: was not saved":      {"connection": "corp", "token": forgetest.OwnTokenPrefix + "mistyped"},
	} {
		w.As("bob").Try(http.MethodPost, forgeTokens, body).Want(http.StatusUnprocessableEntity, want).WantNot(forgetest.OwnTokenPrefix)
	}
	root.Try(http.MethodPatch, forgeTokens+"/corp", apptest.JSON{}).Want(http.StatusUnprocessableEntity, "writes_back: is required")
	root.Try(http.MethodPatch, forgeTokens+"/corp", apptest.JSON{"writes_back": false, "token": token}).Want(http.StatusUnprocessableEntity, "unknown field").WantNot(token)
	root.Try(http.MethodDelete, forgeTokens+"/corp", apptest.JSON{"keep_lines": true}).Want(http.StatusUnprocessableEntity, "keep_lines")
	root.Get(forgeTokens).Want(http.StatusOK, `"writes_back":true`)
	w.As("bob").Get(forgeTokens).Want(http.StatusOK, `"items":[]`)
}

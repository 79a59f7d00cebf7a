package access_test

import (
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestOnlyAnAdministratorsTokenMaySudo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob, err := app.Hub.User(t.Context(), "bob")
	app.Must(err)
	token, err := app.Hub.CreateToken(t.Context(), bob, "test")
	app.Must(err)
	client := app.Stranger().With("Authorization", "bearer "+token.Secret)

	client.Get("/api/user").Want(200, `"bob"`)
	client.With("Sudo", "alice").Try("GET", "/api/user", nil).Want(401, "Sudo")
	app.As("nobody").Try("GET", "/api/user", nil).Want(404, "Sudo")
	app.As("bob").Try("POST", "/api/admin/users", apptest.JSON{"login": "eve", "email": "eve@example.com"}).Want(404)
	app.Stranger().Try("GET", "/api/user", nil).Want(401, "Authorization")

	app.Admin().Delete("/api/admin/users/BOB")
	client.Try("GET", "/api/user", nil).Want(401)
	if strings.Contains(app.Log(), token.Secret) || strings.Contains(app.Log(), apptest.Password) {
		t.Error("a secret is in the log")
	}
}

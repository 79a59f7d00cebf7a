package api

import (
	"strings"

	"belfry/app/model"
)

const maxIdempotencyKey = 255

// needToken insists on an API token, where the rest of the API also accepts a session.
func needToken(r *request) error {
	if !strings.HasPrefix(strings.ToLower(r.Request().Header.Get("Authorization")), "bearer ") {
		return model.Refuse(model.KindUnauthorized, "Authorization: send an administrator's API token, as in \"Authorization: Bearer TOKEN\"")
	}
	return nil
}

func readIdempotencyKey(r *request) error {
	if r.Actor.IdempotencyKey = r.Request().Header.Get("Idempotency-Key"); len(r.Actor.IdempotencyKey) > maxIdempotencyKey {
		return model.Invalid("Idempotency-Key", "is longer than the limit of %d characters", maxIdempotencyKey)
	}
	return nil
}

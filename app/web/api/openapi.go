package api

import (
	_ "embed"
	"net/http"
)

//go:embed openapi.yaml
var openAPIDescription []byte

func serveOpenAPI(r *request) error {
	return r.Blob(http.StatusOK, "application/yaml", openAPIDescription)
}

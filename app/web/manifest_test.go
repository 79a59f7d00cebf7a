package web_test

import (
	"net/http"
	"regexp"
	"testing"

	"belfry/app/apptest"
)

func TestManifestAndWorkerNeedNoSignInAndTheirIconsExist(t *testing.T) {
	t.Parallel()
	stranger := apptest.New(t).Stranger()
	for _, path := range []string{"/manifest.webmanifest", "/push-worker.js"} {
		icons := regexp.MustCompile(`/static/[^"]+`).FindAllString(stranger.Get(path).Want(http.StatusOK).Body, -1)
		if len(icons) != 2 {
			t.Fatalf("%s names the icons %v", path, icons)
		}
		for _, icon := range icons {
			stranger.Get(icon).Want(http.StatusOK, "PNG")
		}
	}
}

// Package openapi holds Belfry's requests to GitHub, and the answers of GitHub's stand-in, against the
// OpenAPI description that GitHub publishes. So a mistake cannot go unseen by being made in both.
// Its tests carry the build tag e2e.
package openapi

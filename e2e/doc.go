// Package e2e tests the built binary beside real programs: Chromium, Gitea and Litestream.
// Its tests carry the build tag e2e; `make e2e` runs them. The packages below it start
// those programs, and serve the benchmarks too.
package e2e

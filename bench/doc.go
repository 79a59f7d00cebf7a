// Package bench measures the built binary beside a real Gitea and beside bare
// loops. `make bench` and `make soak` run it; its files carry the build tag bench.
package bench

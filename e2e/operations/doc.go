// Package operations holds the tests of what an operator is promised: that the built binary
// loses nothing to a crash, a full disk or a lost one, and that a release installs and runs.
package operations

// Package relay holds the tests of what a relay's receivers are promised: that real ones accept
// what the built binary passes on, after an outage too, and that order outlasts a crash.
package relay

// Package rules says who hears of what, in which words, and when. It is pure:
// it does no I/O and reads no clock.
//
// Begin with the tables in events.go and channels.go. Recipients then says who hears of an event, Decide what becomes
// of one notification on one channel, and Dispatch which of them leave together. rule.go applies people's own rules.
package rules

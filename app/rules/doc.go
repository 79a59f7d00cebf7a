// Package rules says who hears of what, in which words, and when. It is pure:
// it does no I/O and reads no clock.
package rules

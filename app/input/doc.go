// Package input reads what people type and programs send: names, lines of text, times, zones,
// settings and addresses. It accepts the usual variations of spelling, and each refusal names
// its field. Like package rules, it does no I/O and reads no clock.
package input

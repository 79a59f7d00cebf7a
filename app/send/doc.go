// Package send puts messages on the wire: webhooks, mail, push and chat. Every
// request to an address that a user chose goes through a [Guard]. The package
// knows no database and decides nothing about when to send.
package send

package model

// MailState is how far a system mail has got.
type MailState string

// The states.
const (
	MailWaiting MailState = "waiting"
	MailSent    MailState = "sent" // the mail server took it
	MailFailed  MailState = "failed"
)

// LinkMail is what became of the mail that carries a one-time link. It is zero if none was mailed.
type LinkMail struct {
	To           string
	State        MailState
	Fault        string // why the last attempt failed, as a clause
	IsServerDown bool   // it waits for the end of an outage
}

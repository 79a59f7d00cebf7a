package send

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// How long a server is left alone after a refusal that lasts for hours. Microsoft 365
// blocks a sender that keeps provoking such refusals.
const longRefusalWait = 15 * time.Minute

// senderRefusal is an answer that would meet any mail from Belfry, whoever it is for. Servers give
// these with the codes, and at the steps, that otherwise refuse one mail for good. Only their
// words tell them apart, since each provider gives the extended codes its own meanings.
type senderRefusal struct {
	phrases []string // in lower case
	reason  string
	summary string // if recipients may know more than that the server takes no mail
	wait    time.Duration
}

var senderRefusals = []senderRefusal{
	{
		// Gmail and its relay, Microsoft 365, and Amazon SES.
		phrases: []string{"sending limit exceeded", "sending quota exceeded", "daily smtp relay", "submissionquotaexceeded", "daily message quota"},
		reason:  "the sending quota of the account in SMTP_URL is used up, which passes within a day",
		summary: "The mail server is not taking mail from Belfry, whose sending quota is used up",
		wait:    longRefusalWait,
	},
	{
		phrases: []string{"submission.exception:quotaexceeded", "continuous mailbox full"},
		reason:  "the mailbox of the account in SMTP_URL is full, so empty its Sent Items",
		wait:    longRefusalWait,
	},
	{
		phrases: []string{"sendasdenied", "continuous send as denied"},
		reason:  "the account in SMTP_URL may not send as MAIL_FROM",
		wait:    longRefusalWait,
	},
	{
		phrases: []string{"sender throttled"},
		reason:  "the server has blocked the account in SMTP_URL for a while, after repeated errors",
		wait:    longRefusalWait,
	},
	{
		phrases: []string{"basic authentication is", "smtpclientauthentication is disabled"},
		reason:  "Microsoft 365 has password login switched off for the account in SMTP_URL, so have it switched on or use a relay",
		wait:    longRefusalWait,
	},
	{
		phrases: []string{"application-specific password required"},
		reason:  "Google wants an app password in SMTP_URL, and not the account's own password",
		wait:    longRefusalWait,
	},
	// Postfix holds back its verdicts on the greeting, the sender and the client until it hears the recipient.
	{
		phrases: []string{"helo command rejected", "invalid helo", "helo name", "helo/ehlo", "ehlo/helo"},
		reason:  "the server refused the name that Belfry greets it with, which SMTP_HELO sets",
	},
	{phrases: []string{"sender address rejected"}, reason: "the server refused to send as MAIL_FROM"},
	{phrases: []string{"client host rejected"}, reason: "the server takes no mail from this machine, or wants a login in SMTP_URL"},
}

var mailAddress = regexp.MustCompile(`\S*@\S*`)

// senderFailure recognizes a senderRefusal in a server's answer, and gives nil for any other error.
func senderFailure(code int, err error) *Failure {
	if code == 0 {
		return nil
	}
	// A server may quote the recipient's address, and nobody's choice of address should stop everyone's mail.
	answer := strings.ToLower(mailAddress.ReplaceAllString(err.Error(), ""))
	for _, refusal := range senderRefusals {
		if !slices.ContainsFunc(refusal.phrases, func(phrase string) bool { return strings.Contains(answer, phrase) }) {
			continue
		}
		return &Failure{
			Remedy: AwaitServer, Summary: cmp.Or(refusal.summary, notTakingMail), Reason: fmt.Sprintf("%s (%d)", refusal.reason, code),
			RetryAfter: refusal.wait, Err: err,
		}
	}
	return nil
}

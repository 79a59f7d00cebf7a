package send

import (
	"errors"
	"fmt"
	"net/textproto"

	"github.com/wneessen/go-mail"

	"belfry/app/netfault"
)

const notTakingMail = "The mail server is not taking mail from Belfry"

// dialFailure is an error from before any mail was offered: in the connection, its encryption or the login.
func dialFailure(err error) *Failure {
	const loginRefused = 535
	failure := &Failure{Remedy: AwaitServer, Summary: "The mail server cannot be reached, or refuses Belfry's login", Err: err}
	reply, _ := errors.AsType[*textproto.Error](err)
	if reply != nil {
		if refusal := senderFailure(reply.Code, err); refusal != nil {
			return refusal
		}
	}
	switch words, isKnown := netfault.Recognize(err); {
	case isKnown:
		failure.Reason = words
	case reply != nil && reply.Code == loginRefused:
		failure.Reason = fmt.Sprintf("the server refused the user or the password in SMTP_URL (%d)", reply.Code)
	case reply != nil:
		failure.Reason = fmt.Sprintf("the server turned Belfry away (%d)", reply.Code)
	default:
		failure.Reason = "the server does not offer the encryption or the login that SMTP_URL asks for, or is no mail server"
	}
	return failure
}

// mailFailure classifies an SMTP error. One that comes before the recipient is named
// counts as an outage of the server. So does a senderRefusal. Any other counts against the
// message, so that a single message that the server cannot handle does not hold up all the others.
func mailFailure(err error) *Failure {
	const closing, loginRequired = 421, 530
	sendErr, _ := errors.AsType[*mail.SendError](err)
	if refusal := senderFailure(sendErr.ErrorCode(), err); refusal != nil {
		return refusal
	}
	failure := &Failure{Reason: refusalReason(sendErr), Err: err}
	switch code := sendErr.ErrorCode(); {
	case sendErr == nil || sendErr.Reason == mail.ErrConnCheck || sendErr.Reason == mail.ErrSMTPMailFrom || code == closing || code == loginRequired:
		failure.Remedy, failure.Summary = AwaitServer, notTakingMail
	case code >= 500 && sendErr.Reason == mail.ErrSMTPRcptTo:
		failure.Remedy, failure.Summary = GiveUp, fmt.Sprintf("The mail server refused your address (%d)", code)
	case code >= 500:
		failure.Remedy, failure.Summary = GiveUp, fmt.Sprintf("The mail server refused the mail (%d)", code)
	case code >= 400:
		failure.Remedy, failure.Summary = Retry, fmt.Sprintf("The mail server could not take it yet (%d)", code)
	default:
		failure.Remedy, failure.Summary = Retry, "The mail server stopped answering"
	}
	return failure
}

func refusalReason(err *mail.SendError) string {
	switch code := err.ErrorCode(); {
	case code == 0:
		return "the server stopped answering"
	case code < 500:
		return fmt.Sprintf("the server asked Belfry to try again later (%d)", code)
	case err.Reason == mail.ErrSMTPMailFrom:
		return fmt.Sprintf("the server refused to send as MAIL_FROM (%d)", code)
	case err.Reason == mail.ErrSMTPRcptTo:
		return fmt.Sprintf("the server refused the recipient's address (%d)", code)
	default:
		return fmt.Sprintf("the server refused the mail (%d)", code)
	}
}

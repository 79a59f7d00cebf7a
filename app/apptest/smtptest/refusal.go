package smtptest

import "github.com/emersion/go-smtp"

// Step is a point in the exchange at which a server can refuse.
type Step int

// The steps.
const (
	AtLogin Step = iota + 1
	AtRecipient
	AfterText
)

// Refusal is a server's answer to every mail. The zero value refuses nothing.
type Refusal struct {
	Step   Step
	Code   int
	Status smtp.EnhancedCode
	Text   string
}

// The refusals of real servers, in their words.
var (
	GmailQuota       = Refusal{AfterText, 550, smtp.EnhancedCode{5, 4, 5}, "Daily user sending limit exceeded. For more information on Gmail\nsending limits go to the help center - gsmtp"}
	GmailRelayQuota  = Refusal{AtRecipient, 550, smtp.EnhancedCode{5, 7, 1}, "Daily SMTP relay limit exceeded for customer. - gsmtp"}
	GmailOwnPassword = Refusal{AtLogin, 534, smtp.EnhancedCode{5, 7, 9}, "Application-specific password required. - gsmtp"}
	AmazonQuota      = Refusal{AfterText, 454, smtp.NoEnhancedCode, "Throttling failure: Daily message quota exceeded."}

	MicrosoftQuota       = Refusal{AfterText, 554, smtp.EnhancedCode{5, 2, 0}, "STOREDRV.Submission.Exception:SubmissionQuotaExceededException"}
	MicrosoftMailboxFull = Refusal{AfterText, 554, smtp.EnhancedCode{5, 2, 2}, "mailbox full; STOREDRV.Submission.Exception:QuotaExceededException.MapiExceptionShutoffQuotaExceeded"}
	MicrosoftSendAs      = Refusal{AfterText, 554, smtp.EnhancedCode{5, 2, 0}, "STOREDRV.Submission.Exception:SendAsDeniedException.MapiExceptionSendAsDenied"}
	MicrosoftThrottle    = Refusal{AfterText, 550, smtp.EnhancedCode{5, 2, 255}, "Sender throttled due to continuous invalid recipients errors."}
	MicrosoftNoPasswords = Refusal{AtLogin, 550, smtp.EnhancedCode{5, 7, 30}, "Basic authentication is not supported for Client Submission."}

	BareHelo       = Refusal{AtRecipient, 504, smtp.EnhancedCode{5, 5, 2}, "Helo command rejected: need fully-qualified hostname"}
	PostfixSender  = Refusal{AtRecipient, 553, smtp.EnhancedCode{5, 7, 1}, "<belfry@example.com>: Sender address rejected: not owned by user belfry"}
	PostfixClient  = Refusal{AtRecipient, 554, smtp.EnhancedCode{5, 7, 1}, "<localhost[127.0.0.1]>: Client host rejected: Access denied"}
	RecipientQuota = Refusal{AtRecipient, 552, smtp.EnhancedCode{5, 2, 2}, "The email account that you tried to reach is over quota."}
)

func (r Refusal) at(step Step) error {
	if r.Step != step {
		return nil
	}
	return &smtp.SMTPError{Code: r.Code, EnhancedCode: r.Status, Message: r.Text}
}

// Refuse gives every mail this answer from now on.
func (s *Server) Refuse(refusal Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusal = refusal
}

package smtptest

import (
	"io"
	"strings"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// session is one connection, as go-smtp's backend sees it.
type session struct {
	server     *Server
	helo       string
	isLoggedIn bool
	to         []string
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, gotUser, gotPassword string) error {
		s.server.mu.Lock()
		defer s.server.mu.Unlock()
		if err := s.server.refusal.at(AtLogin); err != nil {
			return err
		}
		if s.isLoggedIn = gotUser == user && gotPassword == password && s.server.fault != RefuseLogin; !s.isLoggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.isLoggedIn {
		return &smtp.SMTPError{Code: 530, Message: "log in first"}
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if !strings.Contains(s.helo, ".") {
		return BareHelo.at(AtRecipient)
	}
	if err := s.server.refusal.at(AtRecipient); err != nil {
		return err
	}
	if code := s.server.codes[strings.ToLower(to)]; code >= 500 {
		return &smtp.SMTPError{Code: code, Message: "<" + to + ">: no such mailbox"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	mail, err := parse(raw)
	if err != nil {
		s.server.t.Errorf("an unreadable mail arrived: %v\n%s", err, raw)
		return err
	}
	s.server.mu.Lock()
	stall := s.server.stall
	s.server.mu.Unlock()
	stall()

	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if err := s.server.refusal.at(AfterText); err != nil {
		return err
	}
	mail.Helo = s.helo
	for _, mail.To = range s.to {
		if code := s.server.codes[strings.ToLower(mail.To)]; code != 0 {
			s.server.offered = append(s.server.offered, mail)
			return &smtp.SMTPError{Code: code, Message: "try again later"}
		}
		s.server.mails = append(s.server.mails, mail)
	}
	return nil
}

func (s *session) Reset() { s.to = nil }

func (s *session) Logout() error { return nil }

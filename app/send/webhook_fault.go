package send

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"

	"belfry/app/model"
)

func faultOfStatus(status int) (model.Fault, string) {
	if status/100 == 2 {
		return model.NoFault, ""
	}
	words := strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
	switch {
	case status >= 500:
		return model.FaultBroke, words
	case status/100 == 3:
		return model.FaultRedirected, words
	default:
		return model.FaultRefused, words
	}
}

// faultOf words an error for the webhook's owner, who should not learn from it
// the addresses of Belfry's own network, such as its resolver's.
func (w *Webhooks) faultOf(err error) (model.Fault, string) {
	if blocked, ok := errors.AsType[*BlockedError](err); ok {
		return model.FaultBlocked, blocked.Error()
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return model.FaultUnreachable, "the name " + dns.Name + " could not be resolved"
	}
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return model.FaultCertificate, strings.TrimPrefix(bad.Err.Error(), "x509: ")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return model.FaultUnreachable, "that port does not speak HTTPS"
	}
	if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
		return model.FaultTimedOut, "no answer within " + w.timeout.String()
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return model.FaultUnreachable, "the connection was refused"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return model.FaultUnreachable, "the connection was closed without an answer"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return model.FaultUnreachable, err.Error()
}

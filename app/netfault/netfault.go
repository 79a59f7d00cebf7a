// Package netfault puts the errors of a network call into plain words. It goes by an
// error's type and never by its text, which may hold the addresses of Belfry's own
// network. The error itself belongs in the server's log.
//
// It also reads how long a server that has refused a call asks to be left alone.
package netfault

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"syscall"
)

// Describe says what went wrong, as a clause that can follow a colon: "the connection was refused".
func Describe(err error) string {
	if words, ok := Recognize(err); ok {
		return words
	}
	return "the connection failed, or the answer could not be understood"
}

// Recognize is Describe for a caller that has better words for an error of no known type.
func Recognize(err error) (words string, ok bool) {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return "the name " + dns.Name + " was not found", true
		}
		return "the name " + dns.Name + " could not be looked up", true
	}
	switch {
	case IsCertificate(err):
		return describeCertificate(err), true
	case is[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		return "that port does not offer an encrypted (TLS) connection", true
	case isTLSAlert(err):
		return "the server refused to set up an encrypted (TLS) connection", true
	case IsTimeout(err):
		return "no answer came in time", true
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused", true
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH):
		return "the network has no route to that address", true
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return "the connection was closed without an answer", true
	case errors.Is(err, context.Canceled):
		return "Belfry stopped waiting for the answer", true
	default:
		return "", false
	}
}

// IsTimeout tells whether the other side was too slow. A slow name server does not count.
func IsTimeout(err error) bool {
	slow, ok := errors.AsType[net.Error](err)
	return ok && slow.Timeout() && !is[*net.DNSError](err)
}

// IsCertificate tells whether Belfry did not accept the other side's certificate.
func IsCertificate(err error) bool { return is[*tls.CertificateVerificationError](err) }

func describeCertificate(err error) string {
	if wrongName, ok := errors.AsType[x509.HostnameError](err); ok {
		return "the certificate is not for " + wrongName.Host
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "the certificate has expired, or is not valid yet"
	}
	if is[x509.UnknownAuthorityError](err) {
		return "the certificate is self-signed, or from an authority that Belfry does not trust"
	}
	return "the certificate is not valid"
}

// isTLSAlert goes by the operation, since crypto/tls does not export the type of an alert that it receives.
func isTLSAlert(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "remote error"
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

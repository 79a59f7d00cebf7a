package hooktest

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// Resolver answers from lookup, in memory, and never asks a name server. A
// name for which lookup gives no valid IPv4 address does not exist.
func Resolver(lookup func(name string) netip.Addr) *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go answerQuery(server, lookup)
		return client, nil
	}}
}

func answerQuery(conn net.Conn, lookup func(name string) netip.Addr) {
	defer conn.Close()
	var size uint16
	if binary.Read(conn, binary.BigEndian, &size) != nil {
		return
	}
	query, _ := io.ReadAll(io.LimitReader(conn, int64(size)))
	var message dnsmessage.Message
	if message.Unpack(query) != nil {
		return
	}
	question := message.Questions[0]
	message.Response, message.Authoritative = true, true
	if addr := lookup(strings.ToLower(strings.TrimSuffix(question.Name.String(), "."))); !addr.Is4() {
		message.RCode = dnsmessage.RCodeNameError
	} else if question.Type == dnsmessage.TypeA {
		message.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
			Body:   &dnsmessage.AResource{A: addr.As4()},
		}}
	}
	packed, _ := message.Pack()
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packed))), packed...))
}

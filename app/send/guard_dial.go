package send

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"
)

// Transport makes an HTTP transport whose every connection passes the guard.
// It ignores proxy variables, since a proxy would connect on its behalf, unchecked.
func (g *Guard) Transport() *http.Transport {
	return &http.Transport{
		DialContext:            g.dial,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxIdleConns:           1024,
		MaxIdleConnsPerHost:    256,
		IdleConnTimeout:        time.Minute,
		TLSHandshakeTimeout:    connectTimeout,
		MaxResponseHeaderBytes: maxReplyRead,
	}
}

// connectTimeout is needed because a transport keeps dialing after the request that caused the dial has timed out.
const connectTimeout = 30 * time.Second

// dial checks the address that the socket is about to connect to, so that a
// name cannot resolve one way for the check and another for the connection.
func (g *Guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	to, err := parseHostPort(address)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Resolver: g.Resolver, Timeout: connectTimeout}
	if !g.allowed[to.String()] {
		dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
			addr, err := netip.ParseAddrPort(resolved)
			if err != nil {
				return err
			}
			return g.checkResolved(to, addr.Addr())
		}
	}
	return dialer.DialContext(ctx, network, address)
}

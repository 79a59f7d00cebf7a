package send

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"

	"belfry/app/model"
)

// Guard blocks requests to addresses that are not public (SSRF), except to the
// hosts that the operator has listed.
type Guard struct {
	// Resolver looks names up. Nil means the system's.
	Resolver *net.Resolver

	variable string
	allowed  map[string]bool
}

// BlockedError is the guard's refusal of a host that is not public.
type BlockedError struct {
	Why      string
	Entry    string // the host:port that would allow it
	Variable string // where that entry goes
}

func (e *BlockedError) Error() string {
	return fmt.Sprintf("%s. To allow it, Belfry's operator can add %s to %s", e.Why, e.Entry, e.Variable)
}

// Azure serves its metadata from one address that is otherwise public.
var public = ssrf.New(ssrf.WithDeniedV4Prefixes(netip.MustParsePrefix("168.63.129.16/32")))

var (
	hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	// Resolvers disagree about what 2130706433 or 0x7f.1 means, and no real name ends in a number.
	endsInNumber = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
)

// NewGuard makes a guard that lets the host:port entries through. Its errors
// and refusals name variable, the setting that the entries came from.
func NewGuard(variable string, entries []string) (*Guard, error) {
	g := &Guard{variable: variable, allowed: map[string]bool{}}
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		to, err := parseHostPort(entry)
		if err != nil {
			return nil, fmt.Errorf("%s: %q must be a host and a port, such as ci.example.com:8080", variable, entry)
		}
		g.allowed[to.String()] = true
	}
	return g, nil
}

// GuardOfSetting is NewGuard for a variable's comma-separated value. A nil resolver means the system's.
func GuardOfSetting(variable, value string, resolver *net.Resolver) (*Guard, error) {
	g, err := NewGuard(variable, strings.Split(value, ","))
	if err != nil {
		return nil, err
	}
	g.Resolver = resolver
	return g, nil
}

// Parse reads a URL and makes the checks that need no network.
func (g *Guard) Parse(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil {
		// The parser's own message quotes the URL, password and all.
		return nil, errors.New("is not a valid URL")
	}
	to, err := targetOf(u)
	if err != nil {
		return u, err
	}
	if g.allowed[to.String()] {
		return u, nil
	}
	if to.addr.IsValid() && public.SafeAddr(to.addr) != nil || strings.HasSuffix("."+to.host, ".localhost") {
		return nil, g.block(to, to.host+" is not a public address")
	}
	return u, nil
}

// Check is for a URL that is being saved. It does what Parse does, and also checks the
// addresses that the name resolves to now. A name that does not resolve passes, since
// it may resolve later, and every connection is checked anyway.
func (g *Guard) Check(ctx context.Context, raw string) (*url.URL, error) {
	u, err := g.Parse(raw)
	if err != nil {
		return u, err
	}
	if g.Lists(u) {
		return u, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	to, _ := targetOf(u)
	addrs, _ := g.Resolver.LookupNetIP(ctx, "ip", to.host)
	for _, addr := range addrs {
		if err := g.checkResolved(to, addr.Unmap()); err != nil {
			return nil, err
		}
	}
	return u, nil
}

// CheckField is Check for the field "url" of a form, which it refuses with the cause.
func (g *Guard) CheckField(ctx context.Context, raw string) (*url.URL, error) {
	u, err := g.Check(ctx, raw)
	if _, isBlocked := errors.AsType[*BlockedError](err); isBlocked {
		return nil, model.Invalid("url", "is blocked by policy: %v", err)
	}
	if err != nil {
		return nil, model.Invalid("url", "%v", err)
	}
	return u, nil
}

// Lists tells whether the operator has listed the URL's host and port.
func (g *Guard) Lists(u *url.URL) bool {
	to, err := targetOf(u)
	if err != nil {
		return false
	}
	return g.allowed[to.String()]
}

// The refusal does not say what the name resolved to: that would map the
// private network for anyone who can create a webhook.
func (g *Guard) checkResolved(to target, addr netip.Addr) error {
	if public.SafeAddr(addr) != nil {
		return g.block(to, to.host+" resolves to an address that is not public")
	}
	return nil
}

func (g *Guard) block(to target, why string) error {
	return &BlockedError{Why: why, Entry: to.String(), Variable: g.variable}
}

// target is a host and port in their one canonical spelling.
type target struct {
	host string
	addr netip.Addr // valid when host is an address
	port uint64
}

func (t target) String() string { return net.JoinHostPort(t.host, strconv.FormatUint(t.port, 10)) }

func targetOf(u *url.URL) (target, error) {
	switch u.Scheme {
	case "http":
		return parseTarget(u.Hostname(), cmp.Or(u.Port(), "80"))
	case "https":
		return parseTarget(u.Hostname(), cmp.Or(u.Port(), "443"))
	default:
		return target{}, errors.New("must begin with http:// or https://")
	}
}

var hostProfile = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

func parseHostPort(address string) (target, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return target{}, err
	}
	return parseTarget(host, port)
}

func parseTarget(host, port string) (target, error) {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return target{}, errors.New("must have a port from 1 to 65535")
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return target{host: addr.Unmap().String(), addr: addr.Unmap(), port: number}, nil
	}
	name, err := hostProfile.ToASCII(host)
	name = strings.TrimSuffix(name, ".")
	switch {
	case err != nil || !hostName.MatchString(name):
		return target{}, errors.New("must have a valid host name")
	case endsInNumber.MatchString(name):
		return target{}, errors.New("must write an IPv4 address as four decimal numbers")
	}
	return target{host: name, port: number}, nil
}

// Package netguard connects to addresses that users name, and keeps them out of this machine and its network.
package netguard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

const dialTimeout = 10 * time.Second

// ErrNotPublic means that a name led to a loopback, private or reserved address.
var ErrNotPublic = errors.New("not a public address")

// Ranges that netip counts as global unicast, but that lead inside a network or wrap another address.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b::/32"),
	netip.MustParsePrefix("2001::/32"),
	netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("fec0::/10"),
}

// Public reports whether an address is on the internet.
func Public(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// Dial connects to public addresses only. It judges the address after the name is resolved, so DNS cannot trick it.
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(resolved)
		if err == nil && !Public(target.Addr()) {
			return fmt.Errorf("%s is %w", target.Addr(), ErrNotPublic)
		}
		return err
	}}
	return dialer.DialContext(ctx, network, address)
}

package netguard

import (
	"net"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPublic(t *testing.T) {
	for address, want := range map[string]bool{
		"203.0.113.7": true, "2001:db8::1": true,
		"127.0.0.2": false, "::1": false, "0.0.0.0": false, "10.0.0.1": false, "169.254.1.1": false, "100.64.0.1": false,
		"::ffff:192.168.0.1": false, "fd00::1": false, "fe80::1%eth0": false, "64:ff9b::7f00:1": false, "224.0.0.1": false,
	} {
		assert.Equal(t, want, Public(netip.MustParseAddr(address)), address)
	}
}

func TestDialJudgesTheResolvedAddress(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	_, err = Dial(t.Context(), "tcp", "localhost:"+port)
	assert.ErrorIs(t, err, ErrNotPublic)
}

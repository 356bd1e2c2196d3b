package egress_test

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/netguard"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/egress"
	"github.com/eveable/eveable/sandbox/sandboxtest"
)

const greetingBytes = 4 << 20

func listing(hosts ...string) func(context.Context) (egress.Hosts, error) {
	return func(context.Context) (egress.Hosts, error) { return hosts, nil }
}

func hello(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/close" {
		w.Header().Set("Connection", "close")
	}
	fmt.Fprint(w, "hello ", r.Host)
}

// greeter speaks first and hangs up, as a database or a mail server may.
func greeter(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = conn.Write(bytes.Repeat([]byte("x"), greetingBytes))
		}
	}()
	return listener
}

// Bubblewrap has the host's Node and Docker the image's, so between them this meets two versions.
func TestNodeReachesListedHostsAndNoOthers(t *testing.T) {
	for name, provider := range map[string]func(testing.TB) sandbox.Provider{"default": sandboxtest.Provider, "docker": sandboxtest.Docker} {
		t.Run(name, func(t *testing.T) {
			box, err := provider(t).Create(t.Context(), sandbox.App)
			require.NoError(t, err)
			defer box.Close()
			plain, secure := httptest.NewServer(http.HandlerFunc(hello)), httptest.NewUnstartedServer(http.HandlerFunc(hello))
			secure.Config.ErrorLog = log.New(io.Discard, "", 0)
			secure.StartTLS() // with a certificate for example.com
			defer plain.Close()
			defer secure.Close()
			byPort := map[string]net.Listener{"80": plain.Listener, "443": secure.Listener, "5432": greeter(t)}
			_, err = egress.Open(t.Context(), box, egress.Proxy{
				Hosts: listing("plain.example.test", "example.com", "other.example.test", "db.example.test:5432"),
				Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
					assert.NotContains(t, address, "unlisted")
					_, port, _ := net.SplitHostPort(address)
					return new(net.Dialer).DialContext(ctx, network, byPort[port].Addr().String())
				},
			})
			require.NoError(t, err)

			client, err := os.ReadFile("testdata/client.mjs")
			require.NoError(t, err)
			authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
			require.NoError(t, box.Write(t.Context(), sandbox.AppDir, spec.Tree{"client.mjs": client, "ca.pem": authority}))
			result, err := box.Run(t.Context(), sandbox.Command{
				Args: []string{"node", egress.NodeFlag, "client.mjs"}, Env: map[string]string{"NODE_EXTRA_CA_CERTS": "ca.pem"}, Timeout: time.Minute,
			})
			require.NoError(t, err)
			require.True(t, result.OK(), result.Output())

			var got map[string]string
			require.NoError(t, json.Unmarshal([]byte(result.Stdout), &got))
			t.Log("Node", got["node"])
			assert.Equal(t, "hello plain.example.test", got["plain"])
			assert.Equal(t, "hello example.com", got["secure"])
			assert.Equal(t, "hello example.com", got["ownAgent"])
			assert.Contains(t, got["wrongCertificate"], "does not match certificate")
			assert.Equal(t, "unlisted.example.test:443 is not among this app's outbound hosts", got["unlisted"])
			assert.Equal(t, strconv.Itoa(greetingBytes), got["serverSpeaksFirst"])
			assert.Equal(t, "100", got["many"], "those past the limit wait their turn")
		})
	}
}

func TestAListedNameThatLeadsToLoopbackIsRefused(t *testing.T) {
	own := httptest.NewUnstartedServer(http.HandlerFunc(hello))
	own.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the proxy connected to loopback") }
	own.Start()
	defer own.Close()
	address := strings.Replace(own.Listener.Addr().String(), "127.0.0.1", "localhost", 1)

	response := httptest.NewRecorder()
	egress.Proxy{Hosts: listing(address), Dial: netguard.Dial}.ServeHTTP(response, httptest.NewRequest(http.MethodConnect, address, nil))
	assert.Equal(t, http.StatusBadGateway, response.Code)
	assert.Equal(t, address+" did not answer at a public address", response.Header().Get("Proxy-Error"))
}

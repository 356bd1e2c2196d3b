// Package egress lets a sandbox that has no network reach listed hosts, through a proxy that runs outside it.
//
// We can only call into a sandbox. So the proxy keeps one connection waiting at a relay inside, the relay gives it
// to the next socket that the app opens, and the proxy opens another.
package egress

import (
	"bufio"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
)

//go:embed scripts
var scripts embed.FS

const (
	scriptsDir = "/tmp/egress"
	// NodeFlag makes a Node program connect through the proxy.
	NodeFlag = "--import=" + scriptsDir + "/scripts/preload.mjs"

	// MaxConnections is how many one app may have open. Further ones wait.
	MaxConnections = 64
	maxHeaderBytes = 4 << 10
	headerTimeout  = 30 * time.Second
)

// Open starts the relay in a sandbox. The proxy answers it for as long as the returned process runs.
func Open(ctx context.Context, box sandbox.Sandbox, proxy Proxy) (sandbox.Process, error) {
	files := spec.Tree{}
	names, err := fs.Glob(scripts, "scripts/*")
	for i := 0; err == nil && i < len(names); i++ {
		files[names[i]], err = scripts.ReadFile(names[i])
	}
	if err == nil {
		err = box.Write(ctx, scriptsDir, files)
	}
	if err != nil {
		return nil, err
	}
	announced := make(firstWrite, 1)
	relay, err := box.Start(ctx, sandbox.Command{Args: []string{"node", scriptsDir + "/scripts/relay.mjs"}, Stdout: announced})
	if err != nil {
		return nil, err
	}
	var port int
	select {
	case line := <-announced:
		port, err = strconv.Atoi(strings.TrimSpace(line))
	case <-relay.Done():
		err = errors.New(relay.SoFar().Stderr)
	case <-ctx.Done():
		err = ctx.Err()
	}
	stop := func() { _ = relay.Signal(context.WithoutCancel(ctx), sandbox.Kill) } // It may have ended already.
	if err != nil {
		stop()
		return nil, fmt.Errorf("the relay for outbound connections did not start: %w", err)
	}
	server := &http.Server{Handler: proxy, MaxHeaderBytes: maxHeaderBytes, ReadHeaderTimeout: headerTimeout, IdleTimeout: headerTimeout}
	go func() {
		defer stop()
		_ = server.Serve(netutil.LimitListener(relayListener{box, port}, MaxConnections)) // ends with the relay
	}()
	return relay, nil
}

type firstWrite chan string

func (f firstWrite) Write(p []byte) (int, error) {
	select {
	case f <- string(p):
	default:
	}
	return len(p), nil
}

// relayListener accepts a connection by opening one, and waiting until the app speaks on it.
type relayListener struct {
	box  sandbox.Sandbox
	port int
}

func (l relayListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.box.Dial(context.Background(), l.port)
		if err != nil {
			return nil, err
		}
		reader := bufio.NewReader(conn)
		if _, err := reader.Peek(1); err == nil {
			return peeked{conn, reader}, nil
		}
		_ = conn.Close()
	}
}

func (l relayListener) Close() error   { return nil }
func (l relayListener) Addr() net.Addr { return &net.TCPAddr{Port: l.port} }

type peeked struct {
	net.Conn
	reader io.Reader
}

func (p peeked) Read(into []byte) (int, error) { return p.reader.Read(into) }

package storetest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/store"
)

const startTimeout = 2 * time.Minute

// Postgres is a real server on loopback that lasts as long as a test.
type Postgres struct {
	URL string

	t       testing.TB
	dir     string
	port    int
	running *exec.Cmd
}

// StartPostgres makes a throwaway cluster. It skips under -short, and where Postgres is not installed, except in CI.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	if testing.Short() {
		t.Skip("needs Postgres")
	}
	// Not t.TempDir, whose parent the server's user could not enter.
	dir, err := os.MkdirTemp("", "eveable-postgres-")
	require.NoError(t, err)
	p := &Postgres{t: t, dir: dir}
	t.Cleanup(func() {
		p.Stop()
		require.NoError(t, os.RemoveAll(dir))
	})
	output, err := p.command("initdb", "-D", "data", "-U", "eveable", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput()
	require.NoError(t, err, string(output))
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p.port = free.Addr().(*net.TCPAddr).Port
	require.NoError(t, free.Close())
	p.URL = fmt.Sprintf("postgres://eveable@127.0.0.1:%d/postgres?sslmode=disable", p.port)
	p.Start()
	return p
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	path, err := exec.LookPath(program)
	// Debian keeps the server's programs off PATH.
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + program); len(found) > 0 {
		path, err = found[len(found)-1], nil
	}
	if err != nil && os.Getenv("CI") != "true" {
		p.t.Skip("Postgres is not installed")
	}
	require.NoError(p.t, err)
	command := exec.Command(path, args...)
	command.Dir = p.dir
	require.NoError(p.t, leaveRoot(command))
	return command
}

// Start starts the server, and returns when it answers.
func (p *Postgres) Start() {
	p.t.Helper()
	p.running = p.command("postgres", "-D", "data", "-p", fmt.Sprint(p.port), "-h", "127.0.0.1", "-k", "", "-c", "shared_buffers=32MB")
	require.NoError(p.t, p.running.Start())
	require.Eventually(p.t, func() bool {
		connection, err := pgx.Connect(context.Background(), p.URL)
		return err == nil && connection.Close(context.Background()) == nil
	}, startTimeout, 20*time.Millisecond, "Postgres did not start")
}

// Stop cuts every connection and stops the server.
func (p *Postgres) Stop() {
	p.t.Helper()
	if p.running != nil {
		require.NoError(p.t, p.running.Process.Signal(os.Interrupt))
		require.NoError(p.t, p.running.Wait())
		p.running = nil
	}
}

// Open connects a store, as one more node would.
func (p *Postgres) Open() *store.Store {
	p.t.Helper()
	opened, err := store.OpenPostgres(p.t.Context(), p.URL)
	require.NoError(p.t, err)
	p.t.Cleanup(func() { require.NoError(p.t, opened.Close()) })
	return opened
}

// Each runs a test on an empty store of each kind.
func Each(t *testing.T, test func(t *testing.T, database *store.Store)) {
	t.Run("SQLite", func(t *testing.T) { test(t, Open(t)) })
	t.Run("Postgres", func(t *testing.T) { test(t, StartPostgres(t).Open()) })
}

// Package sandbox is where all generated code, and everything that handles it with network access, runs.
package sandbox

import (
	"context"
	"errors"
	"time"

	"github.com/eveable/eveable/internal/spec"
)

// AppDir is where an app's files are inside every sandbox.
const AppDir = "/workspace/generated-app"

// Purpose fixes what a sandbox may reach and which tools it holds.
type Purpose string

// The purposes.
const (
	App     Purpose = "app"     // runs generated code: no network, no secrets
	Install Purpose = "install" // network, npm, no generated code
	Deploy  Purpose = "deploy"  // network, `vercel` on PATH, no generated code
)

// ErrGone means that the sandbox no longer exists. Make another.
var ErrGone = errors.New("the sandbox is gone")

// Provider makes sandboxes.
type Provider interface {
	Name() string
	// Prepare readies the toolchain for a purpose, once per version of it, and reports progress in plain lines.
	// It is idempotent, quick when there is nothing to do, and safe to call from several processes.
	Prepare(ctx context.Context, purpose Purpose, progress func(line string)) error
	// Create starts a sandbox, after Prepare if that is still owed. The sandbox outlives ctx.
	Create(ctx context.Context, purpose Purpose) (Sandbox, error)
}

// Sandbox is one disposable, non-root, capped environment.
type Sandbox interface {
	ID() string
	// Write puts files under dir, never through a symlink.
	Write(ctx context.Context, dir string, files spec.Tree) error
	// Run waits for a command. A non-zero exit or a timeout is a Result, not an error.
	// When ctx ends, the command and its children are killed.
	Run(ctx context.Context, command Command) (Result, error)
	// Close destroys the sandbox and all its processes. It is idempotent.
	Close() error
}

// Command is a program and its arguments; no shell reads it.
type Command struct {
	Args    []string
	Dir     string            // AppDir if empty
	Env     map[string]string // added to a fixed environment; never visible in a host process's arguments
	Timeout time.Duration
}

// Result is how a command ended. Each stream keeps its end when it is too long.
type Result struct {
	ExitCode int
	TimedOut bool
	Stdout   string
	Stderr   string
}

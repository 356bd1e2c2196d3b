package app

import (
	"context"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/code/sandboxed"
)

// queuedToolchain takes a slot for the checks that a subagent runs between its calls to the model.
type queuedToolchain struct {
	code.Toolchain
	turn *turn.Turn
	step *journal.Step
}

func toolchainOf(t *turn.Turn, app apps.App, step *journal.Step) code.Toolchain {
	return queuedToolchain{sandboxed.New(app, t.Versions.LastGood), t, step}
}

func (q queuedToolchain) Typecheck(ctx context.Context, tree spec.Tree) (*spec.Failure, error) {
	return turn.OnErrand(ctx, q.turn, q.step, func() (*spec.Failure, error) { return q.Toolchain.Typecheck(ctx, tree) })
}

func (q queuedToolchain) Migrate(ctx context.Context, tree spec.Tree) (migration code.Migration, failure *spec.Failure, err error) {
	failure, err = turn.OnErrand(ctx, q.turn, q.step, func() (failure *spec.Failure, err error) {
		migration, failure, err = q.Toolchain.Migrate(ctx, tree)
		return failure, err
	})
	return migration, failure, err
}

func (q queuedToolchain) Scratch() code.Scratch { return queuedScratch{q.Toolchain.Scratch(), q} }

// queuedScratch holds a slot while it is used, which is when it compiles.
type queuedScratch struct {
	code.Scratch
	queue queuedToolchain
}

func (q queuedScratch) Lend(ctx context.Context, tree spec.Tree, use func(context.Context, workbench.Stage) error) (*spec.Failure, error) {
	return turn.OnErrand(ctx, q.queue.turn, q.queue.step, func() (*spec.Failure, error) { return q.Scratch.Lend(ctx, tree, use) })
}

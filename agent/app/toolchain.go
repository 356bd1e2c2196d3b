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
	release, err := q.turn.AwaitErrand(ctx, q.step)
	if err != nil {
		return nil, err
	}
	defer release()
	return q.Toolchain.Typecheck(ctx, tree)
}

func (q queuedToolchain) Migrate(ctx context.Context, tree spec.Tree) (code.Migration, *spec.Failure, error) {
	release, err := q.turn.AwaitErrand(ctx, q.step)
	if err != nil {
		return code.Migration{}, nil, err
	}
	defer release()
	return q.Toolchain.Migrate(ctx, tree)
}

func (q queuedToolchain) Scratch() code.Scratch { return queuedScratch{q.Toolchain.Scratch(), q} }

// queuedScratch holds a slot while it is used, which is when it compiles.
type queuedScratch struct {
	code.Scratch
	queue queuedToolchain
}

func (q queuedScratch) Lend(ctx context.Context, tree spec.Tree, use func(context.Context, workbench.Stage) error) (*spec.Failure, error) {
	release, err := q.queue.turn.AwaitErrand(ctx, q.queue.step)
	if err != nil {
		return nil, err
	}
	defer release()
	return q.Scratch.Lend(ctx, tree, use)
}

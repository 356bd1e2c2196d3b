package agent

import (
	"context"

	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/code/sandboxed"
)

// editorBench names the sandbox for a session's unsaved code. It is apart from the session's own, where a turn may be at work.
func editorBench(sessionID string) string { return "editor " + sessionID }

// Typecheck tries a version with changes that are not saved. It keeps nothing, so any node can do it.
func (p Project) Typecheck(ctx context.Context, number int, changes map[string][]byte) (*spec.Failure, error) {
	found, err := p.agent.Store.Sessions().Find(ctx, p.id)
	if err != nil {
		return nil, err
	}
	_, files, err := p.source(ctx, number)
	if err != nil {
		return nil, err
	}
	services := p.agent.services
	if err := services.Toolchains.Prepare(ctx, sandbox.App, func(string) {}); err != nil {
		return nil, err
	}
	release, err := services.Errands.Acquire(ctx, found.Owner, func(int) {})
	if err != nil {
		return nil, err
	}
	defer release()
	apart := p.agent.Node.Worker().app(p.id)
	apart.ID = editorBench(p.id)
	return code.NewDraft(handedit.Applied(files, changes)).Typecheck(ctx, sandboxed.New(apart, nil))
}

package app

import (
	"context"

	"github.com/eveable/eveable/internal/spec"
)

// respond takes a message that asks for no new work: it goes back, or answers.
func (p Pipeline) respond(ctx context.Context, verdict spec.Intent) error {
	t := p.Turn
	t.AskAgain()
	if verdict.Intent == spec.IntentAnalyze && situation(t.State).HasApp && t.HasModel() {
		return codeWriter{t, p.Sandbox.App}.explain(ctx)
	}
	return talker{t, p.Targets}.chat(ctx)
}

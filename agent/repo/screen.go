package repo

import (
	"context"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/intent"
)

// aboutRepository tells intent, whose prompt is about generated apps, what the app is here.
const aboutRepository = "The app in this session is the user's own git repository, in any language. A request to add or change " +
	"anything in it (code, tests, documents, requirements, an epic or one of its tasks, CI or deployment files) is an edit, " +
	"and so is a request to undo or roll back anything in it."

// unsafeWords ends a turn whose words intent did not allow.
type unsafeWords struct {
	reason string
	// answered says that they answered a specialist, whose step is still open.
	answered bool
}

func (u unsafeWords) Error() string { return "refused: " + u.reason }

func screen(ctx context.Context, t *turn.Turn, step *journal.Step, words string) (spec.Intent, error) {
	situation := spec.Situation{HasApp: true, AwaitingApproval: t.State.Repo.Plan != nil}
	return intent.Classify(ctx, t.Caller(ctx, step), intent.Input{
		Message: words, Context: aboutRepository, Situation: situation, Recent: t.Recent(),
	})
}

func screenStep(ctx context.Context, t *turn.Turn, words string) (spec.Intent, error) {
	call := journal.Subagent("intent", words)
	verdict, err := journal.Run(ctx, t.Journal, call, func(step *journal.Step) (result journal.Result[spec.Intent], err error) {
		result.Value, err = screen(ctx, t, step, words)
		if result.Value.Language != "" {
			result.Facts = append(result.Facts, session.LanguageSeen{Language: result.Value.Language})
		}
		if !result.Value.Allowed {
			result.Facts = append(result.Facts, session.Refused{})
		}
		return result, err
	})
	if err == nil && !verdict.Allowed {
		err = unsafeWords{reason: verdict.Reason}
	}
	return verdict, err
}

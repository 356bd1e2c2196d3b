package code

import (
	"context"
	"errors"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/toolloop"
	"github.com/eveable/eveable/starter"
)

// GaveUp is the reason that a model gave for not doing a job.
type GaveUp string

func (reason GaveUp) Error() string { return string(reason) }

const finishDescription = `End the job, once the work is complete and typecheck is clean.`

type finishArguments struct {
	Summary string `json:"summary" jsonschema:"minLength=1" jsonschema_description:"For the app's owner, in plain words: what you did, and anything that is left out or is sample data."`
	Blocked bool   `json:"blocked,omitempty" jsonschema_description:"True if the job cannot or need not be done. Your changes are discarded, and summary says why."`
}

// NoSuccess reports whether err is the model's failure to do a job, as opposed to a provider's or a sandbox's.
func NoSuccess(err error) bool {
	for _, failure := range []error{toolloop.ErrStuck, toolloop.ErrOutOfSteps, toolloop.ErrNoAction} {
		if errors.Is(err, failure) {
			return true
		}
	}
	return Declined(err)
}

// Declined reports whether the model itself found that a job cannot or need not be done.
func Declined(err error) bool {
	return errors.As(err, new(GaveUp)) || errors.Is(err, ErrNothingChanged)
}

// Why says in a sentence, for the user, what made a job no success.
func Why(err error) string {
	if reason, gaveUp := errors.AsType[GaveUp](err); gaveUp {
		return strings.TrimRight(strings.TrimSpace(string(reason)), ".") + "."
	} else if errors.Is(err, ErrNothingChanged) {
		err = ErrNothingChanged
	}
	return strings.Replace(err.Error(), "the model", "The model", 1) + "."
}

// Review says why finished work is refused as a whole, in words for the model.
type Review func(spec.Tree) error

// Finish is the finish tool. The loop that it ends returns the model's summary.
func Finish(draft *Draft, toolchain Toolchain, reviews ...Review) toolloop.Tool {
	var toldUnchanged, toldOfHome bool
	tool := toolloop.NewTool("finish", finishDescription, func(ctx context.Context, arguments finishArguments) (toolloop.Result, error) {
		switch unchanged := draft.revision == draft.prepared; {
		case arguments.Blocked:
			return toolloop.Result{}, GaveUp(arguments.Summary)
		case unchanged && toldUnchanged:
			return toolloop.Result{}, ErrNothingChanged
		case unchanged:
			toldUnchanged = true
			return toolloop.Fail("No file has changed, so nothing is done. Make the change, or finish with blocked and say why."), nil
		}
		for _, review := range reviews {
			if problem := review(draft.tree); problem != nil {
				return toolloop.Fail("Refused: %v.", problem), nil
			}
		}
		// One reminder saves a repair. After that the gate decides.
		if failure := starter.CheckHome(draft.tree); failure != nil && !toldOfHome {
			toldOfHome = true
			return failed(failure), nil
		}
		failure, err := draft.Complete(ctx, toolchain)
		if failure != nil {
			return failed(failure), nil
		}
		return toolloop.Result{Text: arguments.Summary, Done: true}, err
	})
	tool.Closing = true
	return tool
}

// Complete adds what follows from the draft's code: the parts of the kit that it imports, and its migrations.
func (d *Draft) Complete(ctx context.Context, toolchain Toolchain) (*spec.Failure, error) {
	if failure, err := d.addKitParts(ctx, toolchain); failure != nil || err != nil {
		return failure, err
	}
	return d.Migrate(ctx, toolchain)
}

// ReadingTools look at a draft and cannot change it.
func ReadingTools(draft *Draft) []toolloop.Tool {
	return []toolloop.Tool{List(draft), Read(draft), Search(draft)}
}

// Tools are all the tools that change an app, but for photo search.
func Tools(draft *Draft, toolchain Toolchain, reviews ...Review) []toolloop.Tool {
	return append(ReadingTools(draft),
		Write(draft), Replace(draft), Delete(draft), AddPackage(draft, toolchain), RemovePackage(draft, toolchain),
		EnableFeature(draft, toolchain), Typecheck(draft, toolchain), Finish(draft, toolchain, reviews...))
}

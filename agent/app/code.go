package app

import (
	"context"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/subagents/codewriter"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/selfhost"
)

// codeWriter has the code_writer subagent write and change apps.
type codeWriter struct {
	*turn.Turn
	app apps.App
}

func (w codeWriter) subagent(ctx context.Context, step *journal.Step) codewriter.Writer {
	return codewriter.Writer{
		Caller: w.Caller(ctx, step), Toolchain: toolchainOf(w.Turn, w.app, step), Images: photosOf(w.Turn), Observe: turn.Observer(ctx, step),
		Rows: w.Uploads.Rows,
	}
}

// write has code_writer declare the architecture, and then write it.
func (w codeWriter) write(ctx context.Context, brief spec.Brief) (change, error) {
	if !w.HasModel() {
		return change{Declined: "An app needs a model. " + config.ModelHelp}, nil
	}
	uploads, err := w.Uploads.Originals(ctx)
	if err == nil {
		brief, err = w.Uploads.WithMaterial(ctx, brief)
	}
	if err != nil {
		return change{}, err
	}
	call := journal.Subagent("code_writer", "Declare the architecture: "+brief.Plan.Objective)
	architecture, err := journal.Run(ctx, w.Journal, call, func(step *journal.Step) (result journal.Result[spec.Architecture], err error) {
		result.Value, err = w.subagent(ctx, step).Architect(ctx, brief, uploads)
		return result, err
	})
	if err != nil {
		return change{}, err
	}
	source := session.Source{Brief: brief, Architecture: &architecture}
	if len(architecture.Stages) > 0 {
		source.Unbuilt = architecture.Stages[1:]
	}
	made, err := w.run(ctx, brief.Plan.Brief, source, func(writer codewriter.Writer) (spec.Tree, spec.CodeResult, error) {
		return writer.Build(ctx, brief, architecture, uploads)
	})
	made.FirstStage = len(source.Unbuilt) > 0
	return made, err
}

// nextStage adds the first of the stages that are still to come.
func (w codeWriter) nextStage(ctx context.Context) (change, error) {
	head, files, err := w.Versions.Head(ctx)
	if err != nil || !w.HasModel() {
		return change{Declined: config.ModelHelp}, err
	}
	source, stage := head.Source, head.Source.Unbuilt[0]
	source.Unbuilt = source.Unbuilt[1:]
	made, err := w.run(ctx, stage.Title, source, func(writer codewriter.Writer) (spec.Tree, spec.CodeResult, error) {
		return writer.Edit(ctx, files, codewriter.Edit{Brief: source.Brief, Architecture: source.Architecture, Stage: &stage})
	})
	if made.Needless && w.Input.AsksToRepair() { // An edit or an earlier stage may have built it. The tester will tell.
		made = change{Draft: head.Commit, Source: source, Summary: made.Declined}
	}
	return made, err
}

// edit changes the newest version in place. A site that is edited this way is code from then on.
func (w codeWriter) edit(ctx context.Context, brief spec.Brief, redesign bool) (change, error) {
	if !w.HasModel() {
		return change{Declined: "Changing code needs a model. " + config.ModelHelp}, nil
	}
	head, files, err := w.Versions.Head(ctx)
	if err == nil {
		brief, err = w.Uploads.WithMaterial(ctx, brief)
	}
	if err != nil {
		return change{}, err
	}
	files = starter.Upgrade(files)
	if !redesign { // whose list was approved with it
		brief.Requirements, err = listRequirements(ctx, w.Turn, brief, w.Request())
		if err != nil {
			return change{}, err
		}
	}
	edit := codewriter.Edit{
		Request: w.Request(), History: w.Recent(), Brief: brief, Architecture: head.Source.Architecture, Redesign: redesign,
		Shortfalls: w.State.Shortfalls(head.Commit),
	}
	shown := w.Input.Words()
	if redesign {
		edit.Request, shown = brief.Notes[len(brief.Notes)-1], brief.Design.Summary
	}
	edit.Uploads, err = w.Uploads.Originals(ctx)
	if err != nil {
		return change{}, err
	}
	source := session.Source{
		Brief: brief, Architecture: head.Source.Architecture, Checks: head.Source.Checks, Unbuilt: head.Source.UnbuiltOf(brief.Requirements),
		Renamed: head.Source.Renamed,
	}
	made, err := w.run(ctx, shown, source, func(writer codewriter.Writer) (spec.Tree, spec.CodeResult, error) {
		if head.Source.Site == nil {
			return writer.Edit(ctx, files, edit)
		}
		site, notes, err := siteWriter(w).asCode(ctx, writer.Toolchain, head.Source)
		if err != nil {
			return nil, spec.CodeResult{}, err
		}
		edited, written, err := writer.Edit(ctx, site, edit)
		written.Notes = append(written.Notes, notes...)
		return edited, written, err
	})
	before := head.Source.Brief.Requirements
	gone := dropped(before, brief.Requirements)
	// The owner may want nothing but a shorter list.
	if made.Needless && len(gone) > 0 && len(before)-len(gone) == len(brief.Requirements) {
		made = change{Draft: head.Commit, Source: source, Summary: "Only the list of requirements was changed.", Notes: []string{made.Declined}}
	}
	made.Notes = append(made.Notes, gone...)
	return made, err
}

func (w codeWriter) run(
	ctx context.Context, message string, source session.Source, write func(codewriter.Writer) (spec.Tree, spec.CodeResult, error),
) (change, error) {
	call := journal.Subagent("code_writer", message)
	return journal.Run(ctx, w.Journal, call, func(step *journal.Step) (result journal.Result[change], err error) {
		files, written, err := write(w.subagent(ctx, step))
		if code.NoSuccess(err) {
			result.Problem = code.Why(err)
			result.Value.Declined, result.Output = result.Problem, spec.CodeResult{Agent: "code_writer", Status: "blocked", Message: result.Problem}
			result.Value.Needless = code.Declined(err)
			return result, nil
		} else if err != nil {
			return result, err
		}
		result.Value, result.Output = change{Source: source, Summary: written.Message, Notes: written.Notes}, written
		result.Value.Draft, err = draftOfCode(ctx, w.Turn, files)
		return result, err
	})
}

// draftOfCode commits files that a code.Draft has completed.
func draftOfCode(ctx context.Context, t *turn.Turn, files spec.Tree) (string, error) {
	if selfhost.HasDatabase(files) { // Its migrations were made on top of the preview's.
		return t.Versions.Draft(ctx, files)
	}
	return t.Versions.DraftOverData(ctx, files)
}

// explain answers a question about the app, with tools that cannot change it.
func (w codeWriter) explain(ctx context.Context) error {
	_, files, err := w.Versions.Head(ctx)
	if err != nil {
		return err
	}
	call := journal.Subagent("code_writer", w.Input.Words())
	_, err = journal.Run(ctx, w.Journal, call, func(step *journal.Step) (journal.Result[turn.Response], error) {
		answer, err := w.subagent(ctx, step).Answer(ctx, files, w.Request(), w.Recent())
		return w.Say.Said(answer), err
	})
	return err
}

// Package codewriter is the code_writer subagent: it plans, writes, edits and explains an app.
// It works on trees in memory, and the same replies always give the same source files.
package codewriter

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/toolloop"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/subagents/codewriter/handbook"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/sheetrows"
)

const (
	// MaxSteps is how many replies a build or an edit may take.
	MaxSteps = 80
	// maxReadingSteps is the same for a job that only reads.
	maxReadingSteps = 15
)

//go:embed writer.md
var writerPrompt string

// Writer does code_writer's jobs.
type Writer struct {
	Caller    model.Caller
	Toolchain code.Toolchain
	Images    code.ImageSearcher // may be nil
	Observe   toolloop.Observer  // may be nil
	Rows      sheetrows.Rows     // is needed only for a brief with sheets
}

// Edit is a change that the owner asks for.
type Edit struct {
	Request      string
	History      []spec.Exchange
	Brief        spec.Brief
	Architecture *spec.Architecture // nil for an app that began as a one-page site
	Uploads      []spec.Upload
	// Redesign says that Brief.Design has been approved in place of the app's present look.
	Redesign bool
	// Stage is set, in place of a request, for the next part of a large app.
	Stage *spec.Stage
	// Shortfalls is what the checks found wrong with the app as it stands.
	Shortfalls []string
}

// Build writes an app from the starter.
func (w Writer) Build(
	ctx context.Context, brief spec.Brief, architecture spec.Architecture, uploads []spec.Upload,
) (spec.Tree, spec.CodeResult, error) {
	tree, err := starter.NewApp(brief, architecture.Features...)
	if err != nil {
		return nil, spec.CodeResult{}, fmt.Errorf("set up the starter: %w", err)
	}
	// Beginning without the features makes their tables count as a change, which needs a migration.
	bare, err := starter.NewApp(brief)
	if err != nil {
		return nil, spec.CodeResult{}, fmt.Errorf("set up the starter: %w", err)
	}
	attached := attach(tree, uploads)
	draft := code.NewDraft(bare)
	draft.Adopt(attached.tree)
	draft.Begin()
	first := task{Job: "first build", Brief: &brief, Architecture: &architecture}
	if len(architecture.Stages) > 0 {
		first.Stage = &architecture.Stages[0]
	}
	return w.write(ctx, draft, first, attached, append([]string{"app/layout.tsx"}, toTranslate(tree, brief.Plan.UserLanguage)...)...)
}

// toTranslate lists the files that hold the words of the kit and the features, which are English.
func toTranslate(tree spec.Tree, language string) []string {
	if base, _, _ := strings.Cut(language, "-"); strings.EqualFold(base, "en") {
		return nil
	}
	return slices.DeleteFunc(tree.Paths(), func(name string) bool { return !strings.HasSuffix(name, "labels.ts") })
}

// Edit changes an app, or a generated site that now needs code of its own.
func (w Writer) Edit(ctx context.Context, tree spec.Tree, edit Edit) (spec.Tree, spec.CodeResult, error) {
	change := task{Job: "edit", Brief: &edit.Brief, Architecture: edit.Architecture, History: recent(edit.History), Request: edit.Request}
	change.Stage, change.Shortfalls = edit.Stage, edit.Shortfalls
	if edit.Stage != nil {
		change.Job = "next stage"
	}
	attached := attach(tree, edit.Uploads)
	prepared, packages := attached.tree, []string(nil)
	if starter.KitOf(tree) == starter.NoKit {
		prepared, packages = starter.WithKit(prepared, edit.Brief.Plan)
		change.Job = "edit of a generated one-page site"
	}
	draft := code.NewDraft(tree)
	if err := draft.AdoptWith(ctx, w.Toolchain, prepared, packages...); err != nil {
		return nil, spec.CodeResult{}, fmt.Errorf("add the UI kit: %w", err)
	}
	draft.Begin()
	// New colours and fonts may be all that a redesign needs, so they count as work.
	if edit.Redesign {
		change.Job = "redesign"
		restyled, err := starter.WithDesign(draft.Tree(), edit.Brief)
		if err == nil {
			err = draft.AdoptWith(ctx, w.Toolchain, restyled, starter.FontsOf(restyled)...)
		}
		if err != nil {
			return nil, spec.CodeResult{}, fmt.Errorf("apply the design: %w", err)
		}
	}
	return w.write(ctx, draft, change, attached, "db/schema.ts", starter.RolesPath)
}

// write runs the loop on a task whose message shows the named files.
func (w Writer) write(
	ctx context.Context, draft *code.Draft, job task, attached attachments, shown ...string,
) (spec.Tree, spec.CodeResult, error) {
	tree := draft.Tree()
	job.Attachments, job.Features, job.Packages = attached.list, starter.Features(tree), code.Dependencies(tree)

	scratch := w.Toolchain.Scratch()
	defer scratch.Close(ctx)
	documents, photos := job.Brief.Material, code.Photos{Searcher: w.Images}
	sheets := sheetrows.In(documents)
	tools := append(code.Tools(draft, w.Toolchain, sheetrows.Reminder(sheets)), code.SeeingTools(draft, w.Toolchain, scratch)...)
	job.Brief = withFewRows(*job.Brief)
	if len(sheets) > 0 {
		tools = append(tools, sheetrows.Tool(draft, sheets, w.Rows))
	}
	if w.Images != nil && w.Images.Configured() {
		tools = append(tools, photos.Tool())
	}
	draft.Reader = w.Caller.Facts(ctx, model.CodeWriter)
	loop := toolloop.Loop{
		Caller: w.Caller, Role: model.CodeWriter, System: writerPrompt + "\n" + handbook.For(tree),
		Tools: tools, MaxSteps: MaxSteps, Observe: w.Observe, State: draft.State,
	}
	summary, err := loop.Run(ctx, job.message(draft.Reader, tree, shown, attached.images...))
	if err != nil {
		return nil, spec.CodeResult{}, err
	}
	draft.Adopt(attached.withoutUnused(draft.Tree()))
	tree = draft.Tree()
	return tree, spec.CodeResult{
		Agent: string(model.CodeWriter), Status: spec.CodeReady, Message: summary, Files: draft.Changed(),
		Notes: slices.Concat(draft.Notes(), photos.TrackUsed(ctx, tree), sheetrows.Notes(documents, tree, job.isLast())),
	}, nil
}

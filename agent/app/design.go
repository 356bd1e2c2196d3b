package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/brand"
	"github.com/eveable/eveable/subagents/designresearch"
	"github.com/eveable/eveable/subagents/directions"
	"github.com/eveable/eveable/subagents/offline"
	"github.com/eveable/eveable/subagents/orchestrator"
	"github.com/eveable/eveable/tools/refero"
)

// designQuestion's labels are never translated, since clients match on them.
func designQuestion(prompt string) session.Question {
	return session.Question{Kind: session.QuestionDesign, Prompt: prompt, AllowFreeform: true, Options: []session.Option{
		{ID: session.OptionApprove, Label: "Approve and build", Style: "primary"},
		{ID: session.OptionRevise, Label: "Revise design", Style: "default"},
		{ID: session.OptionStop, Label: "Stop", Style: "danger"},
	}}
}

// planned is a planning step's value, or why the offline stand-in has none.
type planned[T any] struct {
	Value      T      `json:"value"`
	NeedsModel string `json:"needsModel,omitempty"`
}

// plannedResult turns the offline stand-in's limit into a result, since it is an answer and no failure.
func plannedResult[T any](value T, err error) (journal.Result[planned[T]], error) {
	if limit := new(offline.NeedsModelError); errors.As(err, &limit) {
		output := map[string]string{"status": "blocked", "message": limit.Error()}
		return journal.Result[planned[T]]{Value: planned[T]{NeedsModel: limit.Error()}, Output: output, Problem: limit.Error()}, nil
	}
	return journal.Result[planned[T]]{Value: planned[T]{Value: value}, Output: value}, err
}

// designer is the planning half of the pipeline. Nothing that it does writes code.
type designer struct{ *turn.Turn }

func (d designer) needsModel(ctx context.Context, why string, err error) error {
	if err != nil {
		return err
	}
	if situation(d.State).AwaitingApproval {
		d.Ask("", designQuestion("The design is unchanged. Build it as it is?"))
	}
	return d.Say.Tell(ctx, why)
}

func (d designer) plan(ctx context.Context, brief spec.Brief) (planned[spec.Plan], error) {
	call := journal.Subagent("orchestrator", d.Input.Words())
	return journal.Run(ctx, d.Journal, call, func(step *journal.Step) (journal.Result[planned[spec.Plan]], error) {
		return plannedResult(d.writePlan(ctx, step, brief))
	})
}

func (d designer) writePlan(ctx context.Context, step *journal.Step, brief spec.Brief) (plan spec.Plan, err error) {
	if !d.HasModel() {
		return offline.Plan(brief.Request, brief.Material...)
	}
	input := orchestrator.Input{Request: brief.Request, Notes: brief.Notes, Recent: d.Recent(), Material: brief.Material, Brand: brief.Brand}
	if brief.Design != nil {
		input.Existing = &brief.Plan
	}
	input.Images, err = d.Uploads.ForModel(ctx)
	if err != nil {
		return plan, err
	}
	return orchestrator.Plan(ctx, d.Caller(ctx, step), input)
}

func (d designer) design(ctx context.Context, brief spec.Brief) (planned[spec.Design], error) {
	call := journal.Subagent("design_research", brief.Plan.Brief)
	return journal.Run(ctx, d.Journal, call, func(step *journal.Step) (journal.Result[planned[spec.Design]], error) {
		design, err := d.research(ctx, step, brief)
		if err == nil {
			brand.Hold(brief, &design.DesignSpec)
			// A model may have drawn its palette from words or pictures that no rule can read.
			design = directions.Offer(brief, design, !d.HasModel() && !offline.NamesColour(directions.OwnersWords(brief)))
		}
		return plannedResult(design, err)
	})
}

func (d designer) research(ctx context.Context, step *journal.Step, brief spec.Brief) (spec.Design, error) {
	if !d.HasModel() {
		return offline.Design(brief.Settled())
	}
	images, err := d.Uploads.ForModel(ctx)
	if err != nil {
		return spec.Design{}, err
	}
	researcher := designresearch.Researcher{
		Caller: d.Caller(ctx, step),
		Refero: refero.New(refero.Options{URL: d.Config.Refero.URL, APIKey: d.Config.Refero.Key}),
		Note:   func(text string) { step.Progress(ctx, d.Config.Redact(text)) },
	}
	uploads, err := d.Uploads.Originals(ctx)
	if err != nil {
		return spec.Design{}, err
	}
	for _, upload := range uploads {
		researcher.Pictures = append(researcher.Pictures, upload.Name)
	}
	return researcher.Propose(ctx, brief, images)
}

// withRequirements brings an app's list up to date with its brief, and gives the design card.
func (d designer) withRequirements(ctx context.Context, brief *spec.Brief) (card string, err error) {
	listed := len(brief.Requirements) > 0
	if d.HasModel() && (brief.Plan.Kind == spec.KindApp || listed) {
		var request string
		if listed || len(d.State.Versions) > 0 && len(brief.Notes) > 0 {
			request = d.Request()
		}
		brief.Requirements, err = listRequirements(ctx, d.Turn, *brief, request)
		if err != nil {
			return "", err
		}
	}
	list, err := describeRequirements(ctx, d.Turn, brief.Requirements)
	return describeDesign(*brief) + list, err
}

func (d designer) askWhatToChange(ctx context.Context) error {
	prompt, err := d.Say.Translate(ctx, "What should change in the design?")
	if err == nil {
		d.Ask("", session.Question{Kind: session.QuestionRevision, Prompt: prompt, AllowFreeform: true})
	}
	return err
}

// DescribeLook is the line of a design's text that changes with its direction.
func DescribeLook(look spec.DesignSpec) string {
	colours, fonts := look.Palette, look.Typography
	return fmt.Sprintf("`%s` `%s` `%s` `%s` · %s", colours.Primary, colours.Secondary, colours.Accent, colours.Background,
		strings.Join(slices.Compact([]string{fonts.Heading, fonts.Body}), " + "))
}

// describeDesign has no words of its own, so that all of it is in the user's language.
func describeDesign(brief spec.Brief) string {
	design := brief.Design
	var text strings.Builder
	fmt.Fprintf(&text, "**%s**\n\n%s\n\n%s\n", brief.Plan.Name, design.Summary, DescribeLook(design.DesignSpec))
	if brief.Plan.Kind == spec.KindApp {
		for _, page := range design.InformationArchitecture.Sitemap {
			fmt.Fprintf(&text, "\n- `%s` **%s**: %s", page.Path, page.Title, page.Purpose)
		}
		text.WriteString("\n")
	}
	for i, section := range design.InformationArchitecture.Sections {
		fmt.Fprintf(&text, "\n%d. **%s**: %s", i+1, section.Name, section.Purpose)
	}
	for _, risk := range design.Risks {
		fmt.Fprintf(&text, "\n\n%s", risk)
	}
	return text.String() + describeDetails(brief)
}

// Package app is the pipeline that turns a prompt into a generated site or app. This file is all of its order:
//
//	message -> intent -> refusal | conversation
//	                  -> orchestrator -> design_research -> requirements (of an app) -> ask_question
//	approved -> site_writer and generate_next_app_from_spec | code_writer
//	         -> write_generated_files -> try_on_data (if the schema is reshaped) -> Gates -> deploy_to_vercel -> conversation
//	a repairable failure at any gate -> autofix -> every gate again
//	a large app: each stage -> write_generated_files -> Gates
package app

import (
	"context"
	"errors"
	"slices"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/gates/advisories"
	"github.com/eveable/eveable/agent/gates/outside"
	"github.com/eveable/eveable/agent/gates/probe"
	"github.com/eveable/eveable/agent/gates/requirements"
	"github.com/eveable/eveable/agent/gates/rows"
	"github.com/eveable/eveable/agent/publish"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/conversation"
)

// Gates are what every version must pass, in order, before it can be published.
var Gates = []gates.Gate{
	gates.Quality,
	gates.Browser,
	rows.Gate,
	gates.ReadBack,
	gates.Security,
	gates.DeepSecurity,
	advisories.Gate,
	outside.Gate,
	probe.Gate,
	requirements.Gate,
}

// Pipeline is one turn of a session about a generated app.
type Pipeline struct {
	Turn    *turn.Turn
	Sandbox gates.Sandbox
	Targets publish.Targets
	// Warm readies the next build in the background.
	Warm func()
}

// Run sends the input on its way. All but a command, its label and an exact choice of an option go through intent first.
func (p Pipeline) Run(ctx context.Context) error {
	if err := p.route(ctx); !errors.Is(err, errAsked) {
		return err
	}
	return nil
}

func (p Pipeline) route(ctx context.Context) error {
	t := p.Turn
	choice, question := turn.Choose(t.State, t.Input), t.State.Pending
	if choice.Stale {
		return t.IgnoreStale(ctx)
	}
	// A design can wait through other talk. Other questions lapse, so that a later "1" cannot confirm one.
	if choice.Option != "" || question != nil && !aboutDesign(question) {
		if err := t.Note(ctx, session.Answered{OptionID: choice.Option}); err != nil {
			return err
		}
	}
	switch {
	case choice.Option != "":
		return p.answer(ctx, *question, choice.Option)
	case t.Input.Command != nil:
		return p.command(ctx, *t.Input.Command)
	case t.Input.AsksToRepair() && len(t.State.Versions) > 0:
		return p.repair(ctx, "")
	}
	verdict, err := talker{t, p.Targets}.classify(ctx)
	if err != nil {
		return err
	}
	return p.act(ctx, verdict)
}

// act follows intent's verdict.
func (p Pipeline) act(ctx context.Context, verdict spec.Intent) error {
	t := p.Turn
	now, edit := situation(t.State), verdict.Intent == spec.IntentEdit
	switch {
	case !verdict.Allowed:
		if err := t.Note(ctx, session.Refused{}); err != nil {
			return err
		}
		return t.Say.Refuse(ctx, verdict.Reason)
	case edit && now.AwaitingApproval:
		return p.propose(ctx, withNote(*t.State.Proposal, t.Request()), verdict.Redesign)
	case edit && now.HasApp && verdict.Redesign:
		return p.propose(ctx, withNote(session.DesignProposed{Brief: seen(t.State).Source.Brief, Redesign: true}, t.Request()), true)
	case edit && now.HasApp:
		return p.edit(ctx, verdict.Continues)
	case edit, verdict.Intent == spec.IntentBuild:
		return p.propose(ctx, session.DesignProposed{Brief: spec.Brief{Request: t.Request()}}, true)
	case verdict.Intent == spec.IntentPublish && now.HasApp:
		return p.offerToPublish(ctx)
	}
	return p.respond(ctx, verdict)
}

func withNote(proposal session.DesignProposed, note string) session.DesignProposed {
	proposal.Brief.Notes = append(slices.Clone(proposal.Brief.Notes), note)
	return proposal
}

// propose takes a brief through orchestrator and design_research to the question. Nothing is built before the answer.
func (p Pipeline) propose(ctx context.Context, proposal session.DesignProposed, replan bool) (err error) {
	proposal.Brief, err = p.Turn.Uploads.Inform(ctx, proposal.Brief)
	if err != nil {
		return err
	}
	d := designer{p.Turn}
	if replan {
		plan, err := d.plan(ctx, proposal.Brief)
		if err != nil || plan.NeedsModel != "" {
			return d.needsModel(ctx, plan.NeedsModel, err)
		}
		proposal.Brief.Plan = plan.Value
	}
	if why, err := d.draft(ctx, &proposal.Brief); err != nil || why != "" {
		return d.needsModel(ctx, why, err)
	}
	if proposal.Brief.Plan.Kind == spec.KindApp {
		if err := p.Turn.CheckWindows(ctx, model.CodeWriter, model.Autofix, model.Tester); err != nil {
			return err
		}
	}
	design, err := d.design(ctx, proposal.Brief)
	if err != nil || design.NeedsModel != "" {
		return d.needsModel(ctx, design.NeedsModel, err)
	}
	proposal.Brief.Design = &design.Value
	if proposal.Redesign { // The project keeps its own words.
		design.Value.FirstScreen = nil
	}
	if design.Value.InformationArchitecture.SiteMode == "multi_page" {
		proposal.Brief.Plan.Kind = spec.KindApp
	}
	card, err := d.withRequirements(ctx, &proposal.Brief)
	if err != nil {
		return err
	}
	p.Turn.Ask(card, designQuestion(design.Value.ApprovalPrompt))
	p.Turn.Proposal = &proposal
	p.Warm()
	return nil
}

// answer carries out a chosen option.
func (p Pipeline) answer(ctx context.Context, question session.Question, option string) error {
	switch {
	case question.Kind == session.QuestionPublish:
		return p.publish(ctx, question, option)
	case question.Kind == session.QuestionData:
		return p.answerAboutData(ctx, question, option)
	case option == session.OptionApprove:
		return p.build(ctx, *p.Turn.State.Proposal)
	case option == session.OptionRevise:
		return designer{p.Turn}.askWhatToChange(ctx)
	}
	return p.Turn.Say.Report(ctx, turn.Reply{Task: conversation.Stop, Plain: "Stopped. Tell me what to change, or describe something new."})
}

// build carries out an approved design.
func (p Pipeline) build(ctx context.Context, proposal session.DesignProposed) (err error) {
	proposal.Brief = proposal.Brief.Settled()
	var earlier []string
	if proposal.Redesign {
		earlier, err = startFromSeen(ctx, p.Turn, false)
		if err != nil {
			return err
		}
	}
	head, _ := p.Turn.State.Head()
	sites, code := siteWriter{p.Turn, p.Sandbox.App}, codeWriter{p.Turn, p.Sandbox.App}
	var made change
	switch isSite := proposal.Brief.Plan.Kind == spec.KindSite; {
	case proposal.Redesign && isSite && head.Source.Site != nil:
		made, err = sites.write(ctx, proposal.Brief, head.Source)
	case proposal.Redesign:
		made, err = code.edit(ctx, proposal.Brief, true)
	case isSite:
		made, err = sites.write(ctx, proposal.Brief, session.Source{})
	default:
		made, err = code.write(ctx, proposal.Brief)
	}
	if err == nil {
		made, err = made.unlessMarked(ctx, p.Turn)
	}
	if err != nil {
		return err
	} else if made.Draft == "" {
		p.Turn.Ask("", designQuestion("Try this design again?"))
	}
	return p.land(ctx, made, earlier)
}

// edit changes the app as it stands: a site's spec if that is enough, else its code.
func (p Pipeline) edit(ctx context.Context, continues bool) error {
	p.Warm()
	earlier, err := startFromSeen(ctx, p.Turn, continues)
	if err != nil {
		return err
	}
	if !continues {
		earlier = append(earlier, p.Turn.Uploads.LeaveStranded()...)
	}
	head, _ := p.Turn.State.Head()
	made, needsCode := change{}, true
	if head.Source.Site != nil {
		made, needsCode, err = siteWriter{p.Turn, p.Sandbox.App}.edit(ctx, head.Source)
	}
	if err == nil && needsCode {
		made, err = codeWriter{p.Turn, p.Sandbox.App}.edit(ctx, head.Source.Brief, false)
	}
	if err == nil {
		made, err = made.unlessMarked(ctx, p.Turn)
	}
	if err != nil {
		return err
	}
	return p.land(ctx, made, earlier)
}

// land makes a change the newest version and releases it, or says why there is none. earlier tells of unfinished changes.
func (p Pipeline) land(ctx context.Context, made change, earlier []string) error {
	if made.Draft == "" && p.Turn.HasModel() {
		p.Turn.Blocked()
	}
	made.Notes = slices.Concat(earlier, made.Notes)
	made, err := made.unlessSame(ctx, p.Turn)
	if err != nil {
		return err
	} else if made.Draft == "" {
		return p.unchanged(ctx, made.Declined, earlier)
	}
	if err := p.Turn.Versions.Save(ctx, made.Draft, made.Source, made.Summary); err != nil {
		return err
	}
	r := p.newRelease(made)
	if made.ByHand {
		r.forgoRepairs()
	}
	if made.Broken != nil {
		return r.conclude(ctx, made.Broken, nil)
	} else if err := r.run(ctx); err != nil {
		return err
	}
	p.Warm()
	return nil
}

// run takes the newest version through the gates to a preview deployment, and says how far it got.
func (r *release) run(ctx context.Context) error {
	preview := r.publisher.Targets.Named(spec.TargetPreview)
	for {
		failure, err := r.passGates(ctx)
		if err != nil {
			return err
		}
		if built, err := r.nextStage(ctx, failure); err != nil {
			return err
		} else if built {
			continue
		}
		if failure != nil { // Short of ready, nothing is deployed unasked.
			return r.conclude(ctx, failure, nil)
		}
		if about := preview.Describe(); about.Needs == "" && !r.HasModel() {
			const prompt = "No model has judged this site's content. Look at the preview first: send it to Vercel?"
			r.publisher.Confirm(session.Question{Prompt: prompt}, "", about.Option)
			return r.conclude(ctx, nil, nil)
		}
		if repaired, _, err := r.deploy(ctx, preview, "", ""); err != nil || !repaired {
			return err
		}
	}
}

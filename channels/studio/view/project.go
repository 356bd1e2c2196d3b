package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

// Project is a session as the studio shows it: a fold over the log, which remembers what each entry changed.
type Project struct {
	ID, PreviewURL string
	State          session.State
	// Next is the place in the log that comes next.
	Next int

	blocks []*block
	// steps and reply belong to the running turn. asked is the latest question.
	steps, reply, asked *block
	proposed            *spec.Brief
	// revision is the latest entry that could have changed anything outside the chat.
	revision int
}

// block is one item of the chat. One of its groups of fields is set.
type block struct {
	id      string
	changed int

	input *session.Input
	words string

	steps   []*step
	working bool

	text strings.Builder

	question *session.Question
	brief    *spec.Brief

	problem *session.Problem
}

// Apply moves the project past one entry.
func (p *Project) Apply(entry session.Entry) {
	p.State.Apply(entry)
	p.Next = entry.Seq + 1
	if p.applyToReply(entry) || p.applyToStep(entry) {
		return
	}
	p.revision = entry.Seq
	switch event := entry.Event.(type) {
	case session.InputQueued:
		p.touch(p.asked)
	case session.TurnStarted:
		said := p.add()
		said.input, said.words = p.State.Running, p.wordsOf(*p.State.Running)
	case session.DesignProposed:
		p.proposed = &event.Brief
	case session.Asked:
		p.ask(event)
	case session.TurnEnded:
		p.endTurn(entry.At, event.Error)
	}
}

func (p *Project) applyToReply(entry session.Entry) bool {
	switch event := entry.Event.(type) {
	case session.TextAdded:
		p.openReply().text.WriteString(event.Delta)
	case session.TextVoided:
		p.openReply().text.Reset()
	case session.Said:
		p.say(event.Text)
	default:
		return false
	}
	return true
}

func (p *Project) applyToStep(entry session.Entry) bool {
	open := p.openStep()
	switch event := entry.Event.(type) {
	case session.StepStarted:
		if p.steps == nil {
			p.steps = p.add()
			p.steps.working = true
		}
		open.stop(entry.At)
		p.steps.steps = append(p.steps.steps, &step{id: fmt.Sprint("step-", entry.Seq), name: event.Name, state: stepRunning, started: entry.At})
		p.revision = entry.Seq
	case session.StepProgressed:
		open.hear(event.Text)
	case session.SubagentActed:
		open.acted(event)
	case session.StepFinished:
		open.finish(entry.At, event)
	case session.ModelReplied:
		return true
	default:
		return false
	}
	p.touch(p.steps)
	return true
}

// openStep is the step that is running, or else one that is shown nowhere.
func (p *Project) openStep() *step {
	if p.steps != nil && p.steps.last().state == stepRunning {
		return p.steps.last()
	}
	return &step{}
}

func (b *block) last() *step { return b.steps[len(b.steps)-1] }

func (s *step) stop(at time.Time) { s.state, s.ended = stepStopped, at }

func (p *Project) add() *block {
	added := &block{id: fmt.Sprint("block-", len(p.blocks))}
	p.blocks = append(p.blocks, added)
	p.touch(added)
	return added
}

func (p *Project) touch(changed *block) {
	if changed != nil {
		changed.changed = p.Next - 1
	}
}

func (p *Project) openReply() *block {
	if p.reply == nil {
		p.reply = p.add()
	}
	p.touch(p.reply)
	return p.reply
}

func (p *Project) say(text string) {
	reply := p.openReply()
	reply.text.Reset()
	reply.text.WriteString(text)
	p.reply = nil
}

func (p *Project) ask(event session.Asked) {
	// The card says all that a proposal's text does.
	if event.Text != "" && p.proposed == nil {
		p.say(event.Text)
	}
	p.touch(p.asked)
	p.asked = p.add()
	p.asked.question, p.asked.brief, p.proposed = &event.Question, p.proposed, nil
}

func (p *Project) endTurn(at time.Time, problem *session.Problem) {
	p.openStep().stop(at)
	if p.steps != nil {
		p.steps.working = false
	}
	p.touch(p.steps)
	p.touch(p.asked)
	p.steps, p.reply = nil, nil
	if problem != nil {
		p.add().problem = problem
	}
}

// wordsOf is an input as its sender would put it.
func (p *Project) wordsOf(input session.Input) string {
	if command := input.Command; command != nil {
		if command.Name == session.CommandRestore {
			return fmt.Sprint("Restore version ", command.Version)
		}
		return commandWords(command.Name)
	}
	for _, response := range input.Responses {
		if p.asked != nil && response.OptionID != "" {
			if option, ok := p.asked.question.Match(response.OptionID); ok {
				return option.Label
			}
			return sentence(response.OptionID)
		}
	}
	return input.Words()
}

func commandWords(name string) string {
	if words, ok := map[string]string{"recheck": "Run the checks again", "rollback": "Roll back", "unhost": "Stop hosting"}[name]; ok {
		return words
	}
	return sentence(name)
}

// Changes renders each part of the page that the entries from a place on have changed.
func (p *Project) Changes(from int) templ.Component {
	var parts []templ.Component
	for _, item := range p.blocks {
		if item.changed >= from {
			parts = append(parts, chatBlock(p, item))
		}
	}
	if p.revision >= from {
		parts = append(parts, projectTitle(p), projectActions(p), queue(p), composerState(p), stageState(p))
	}
	return templ.Join(parts...)
}

func (p *Project) api(rest ...any) string { return sessionAPI(p.ID, rest...) }

func (p *Project) page(tab string) string {
	return "/projects/" + p.ID + when(tab != "preview", "/"+tab)
}

// awaits reports whether a block's question can be answered now.
func (p *Project) awaits(item *block) bool {
	return item == p.asked && p.State.Pending != nil && p.State.Pending.ID == item.question.ID && !p.State.Busy()
}

func (p *Project) status() status {
	if p.State.Pending != nil && !p.State.Busy() {
		return status{"waiting", "Waiting for you"}
	}
	return statusOf(p.State.Summary)
}

func (p *Project) stopping() bool {
	input, ok := p.State.Current()
	return ok && p.State.Cancelled(input.ID)
}

func (p *Project) hint() string {
	switch pending := p.State.Pending; {
	case p.State.Closed:
		return "This session has ended."
	case p.State.Busy():
		return "Add a message to the queue…"
	case pending != nil && pending.AllowFreeform:
		return "Say what to change in the design…"
	}
	return "Ask for a change, or ask a question…"
}

// summary heads a timeline.
func (b *block) summary() string {
	if b.working {
		return "Working"
	}
	text := count(len(b.steps), "step") + " in " + duration(b.last().ended.Sub(b.steps[0].started))
	if repairs := len(slices.DeleteFunc(slices.Clone(b.steps), func(s *step) bool { return s.name != "autofix" })); repairs > 0 {
		text += ", " + count(repairs, "repair attempt")
	}
	return text
}

// eventful timelines stay open, since they say what went wrong.
func (b *block) eventful() bool {
	return b.working || slices.ContainsFunc(b.steps, func(s *step) bool { return s.state == stepFailed })
}

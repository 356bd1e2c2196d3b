package view

import (
	"fmt"
	"slices"
	"time"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/steps"
)

// Chat is a project's transcript: a fold over the log, which remembers what each entry changed.
type Chat struct {
	Project *Project

	blocks []*block
	// steps and reply belong to the running turn. asked is the latest question.
	steps, reply, asked *block
	proposed            *spec.Brief
	// judged is the latest card of requirements. concluded says that the next reply is to get one.
	judged    *block
	concluded bool
	// revision is the latest entry that could have changed anything outside the chat.
	revision int
}

// block is one item of the chat. One of its groups of fields is set.
type block struct {
	id             string
	index, changed int

	input *session.Input
	words string

	steps   []*step
	working bool

	text []byte

	verdict *verdict

	question *session.Question
	brief    *spec.Brief
	plan     *spec.WorkPlan
	change   *session.ChangeProposed
	call     string // the arguments of an MCP call, in Markdown

	problem *session.Problem
}

// Clone gives a chat that can be moved on without changing this one. The blocks that nothing changes any more are shared.
func (c *Chat) Clone() *Chat {
	clone := *c
	clone.Project, clone.blocks = new(*c.Project), slices.Clone(c.blocks)
	clone.Project.State = c.Project.State.Clone()
	for _, live := range []**block{&clone.steps, &clone.reply, &clone.asked, &clone.judged} {
		if *live == nil {
			continue
		}
		at := (*live).index
		if clone.blocks[at] == *live { // else two names have it, and it is copied already
			clone.blocks[at] = (*live).clone()
		}
		*live = clone.blocks[at]
	}
	return &clone
}

func (b block) clone() *block {
	b.text, b.steps = slices.Clip(b.text), slices.Clone(b.steps)
	if last := len(b.steps) - 1; last >= 0 {
		b.steps[last] = new(*b.steps[last])
		b.steps[last].news = slices.Clip(b.steps[last].news)
	}
	return &b
}

// Apply moves the chat and its project past one entry.
func (c *Chat) Apply(entry session.Entry) {
	c.Project.State.Apply(entry)
	if c.applyToReply(entry) || c.applyToStep(entry) {
		return
	}
	c.revision = entry.Seq
	switch event := entry.Event.(type) {
	case session.InputQueued:
		c.touch(c.asked)
		c.touch(c.judged)
	case session.TurnStarted:
		said := c.add()
		said.input, said.words = c.Project.State.Running, wordsOf(*c.Project.State.Running, c.Project.State.Talk.LastQuestion())
	case session.Concluded:
		c.concluded = true
	case session.DesignProposed:
		c.proposed = &event.Brief
	case session.DesignCorrected:
		c.correct(event.Brief)
	case session.Asked:
		c.ask(event)
	case session.TurnEnded:
		c.endTurn(entry.At, event.Error)
	}
}

func (c *Chat) applyToReply(entry session.Entry) bool {
	switch event := entry.Event.(type) {
	case session.TextAdded:
		reply := c.openReply()
		reply.text = append(reply.text, event.Delta...)
	case session.TextVoided:
		c.openReply().text = nil
	case session.Said:
		c.sayWithVerdict(c.Project.withoutOwnLinks(event.Text))
	default:
		return false
	}
	return true
}

func (c *Chat) applyToStep(entry session.Entry) bool {
	open := c.openStep()
	switch event := entry.Event.(type) {
	case session.StepStarted:
		if steps.Skipped(event) {
			return true
		}
		if c.steps == nil {
			c.steps = c.add()
			c.steps.working = true
		}
		open.stop(entry.At)
		c.steps.steps = append(c.steps.steps, &step{id: fmt.Sprint("step-", entry.Seq), name: event.Name, state: stepRunning, started: entry.At})
		c.revision = entry.Seq
	case session.StepProgressed:
		open.hear(event.Text)
	case session.SubagentActed:
		open.acted(event)
	case session.StepFinished:
		open.finish(entry.At, event)
	case session.ModelReplied, session.ModelFailed:
		return true
	default:
		return false
	}
	c.touch(c.steps)
	return true
}

// openStep is the step that is running, or else one that is shown nowhere.
func (c *Chat) openStep() *step {
	if c.steps != nil && c.steps.last().state == stepRunning {
		return c.steps.last()
	}
	return &step{}
}

func (b *block) last() *step { return b.steps[len(b.steps)-1] }

func (s *step) stop(at time.Time) { s.state, s.ended = stepStopped, at }

func (c *Chat) add() *block {
	added := &block{id: fmt.Sprint("block-", len(c.blocks)), index: len(c.blocks)}
	c.blocks = append(c.blocks, added)
	c.touch(added)
	return added
}

func (c *Chat) touch(changed *block) {
	if changed != nil {
		changed.changed = c.Project.State.Next - 1
	}
}

func (c *Chat) openReply() *block {
	if c.reply == nil {
		c.reply = c.add()
	}
	c.touch(c.reply)
	return c.reply
}

func (c *Chat) say(text string) {
	c.openReply().text = []byte(text)
	c.reply = nil
}

// correct replaces the latest design's block, which earlier clones of the chat may share.
func (c *Chat) correct(brief spec.Brief) {
	for i, item := range slices.Backward(c.blocks) {
		if item.brief == nil {
			continue
		} else if item != c.asked {
			c.blocks[i] = item.clone()
		}
		c.blocks[i].brief = &brief
		c.touch(c.blocks[i])
		return
	}
}

func (c *Chat) ask(event session.Asked) {
	// A card says all that a proposal's text does.
	plan, change := c.Project.workAsked(event.Question)
	var call string
	if plan != nil || change != nil {
		event.Text = beforeHeading(event.Text)
	} else if event.Question.Kind == session.QuestionTool {
		call, event.Text = event.Text, ""
		if call == "" && c.asked != nil {
			call = c.asked.call // it is asked again
		}
	}
	if event.Text != "" && c.proposed == nil {
		c.sayWithVerdict(event.Text)
	}
	c.touch(c.asked)
	c.asked = c.add()
	c.asked.question, c.asked.brief, c.proposed = &event.Question, c.proposed, nil
	c.asked.plan, c.asked.change, c.asked.call = plan, change, call
}

func (c *Chat) endTurn(at time.Time, problem *session.Problem) {
	c.openStep().stop(at)
	if c.steps != nil {
		c.steps.working = false
	}
	c.touch(c.steps)
	c.touch(c.asked)
	c.touch(c.reply)
	c.touch(c.judged)
	c.steps, c.reply, c.concluded = nil, nil, false
	if problem != nil {
		c.add().problem = problem
	}
}

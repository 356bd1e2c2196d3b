package view

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/steps"
)

// wordsOf is an input as its sender would put it.
func wordsOf(input session.Input, asked *session.Question) string {
	if command := input.Command; command != nil {
		switch command.Name {
		case session.CommandRestore:
			return fmt.Sprint("Restore version ", command.Version)
		case session.CommandRepair:
			return repairWords(*command)
		case session.CommandSave:
			return command.Text
		}
		return commandWords(command.Name)
	}
	for _, response := range input.Responses {
		if asked != nil && response.OptionID != "" {
			if option, ok := asked.Match(response.OptionID); ok {
				return option.Label
			}
			return sentence(response.OptionID)
		}
	}
	return input.Words()
}

func commandWords(name string) string {
	if words, ok := map[string]string{
		"recheck": "Run the checks again", "rollback": "Roll back", "unhost": "Take it offline", "edit_plan": "I edited the plan",
		"retry": "Go on with that",
	}[name]; ok {
		return words
	}
	return sentence(name)
}

// awaits reports whether a block's question can be answered now.
func (c *Chat) awaits(item *block) bool {
	return item == c.asked && c.Project.State.Pending != nil && c.Project.State.Pending.ID == item.question.ID && !c.Project.State.Busy()
}

// summary heads a timeline, and is all that shows of a finished one.
func (b *block) summary() string {
	took := b.last().ended.Sub(b.steps[0].started).Round(time.Second)
	switch {
	case b.working:
		return "Working"
	case took < 2*time.Second:
		return "Worked for a moment"
	case took < time.Minute:
		return "Worked for " + count(int(took.Seconds()), "second")
	}
	return "Worked for " + duration(took)
}

// onlyTalked reports whether a timeline has ended with nothing to tell beyond the reply.
func (b *block) onlyTalked() bool {
	return !b.working && !slices.ContainsFunc(b.steps, func(s *step) bool { return !steps.OnlyTalks(s.name) })
}

var settingName = regexp.MustCompile(`\b[A-Z]{2,}[A-Z0-9]*(?:_[A-Z0-9]+)+\b`)

// isForAnAdmin reports whether a turn's error is about how Eveable is set up.
func isForAnAdmin(problem *session.Problem) bool { return settingName.MatchString(problem.Message) }

// retryWords are the label of the button that goes on with unfinished work, and what it does.
func (p *Project) retryWords() (label, hint string) {
	switch work := p.State.Unfinished; {
	case work == nil:
		return "Try again", "Runs the checks again, with new repairs."
	case work.Stopped:
		return "Resume", "Goes on from where it was stopped."
	}
	return "Try again", "Goes on from where it stood."
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return session.Title(line)
}

// Changes renders each part of the page that the entries from a place on have changed.
func (c *Chat) Changes(from int) templ.Component {
	var parts []templ.Component
	for _, item := range c.blocks {
		if item.changed >= from {
			parts = append(parts, chatBlock(c, item))
		}
	}
	if c.revision >= from {
		parts = append(parts, projectTitle(c.Project), projectActions(c.Project), queue(c.Project), composerState(c.Project), stageState(c))
	}
	return templ.Join(parts...)
}

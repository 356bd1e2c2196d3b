package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/session"
)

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
	if words, ok := map[string]string{"recheck": "Run the checks again", "rollback": "Roll back", "unhost": "Stop hosting", "edit_plan": "I edited the plan"}[name]; ok {
		return words
	}
	return sentence(name)
}

// awaits reports whether a block's question can be answered now.
func (p *Project) awaits(item *block) bool {
	return item == p.asked && p.State.Pending != nil && p.State.Pending.ID == item.question.ID && !p.State.Busy()
}

func (p *Project) status() status {
	if p.State.Pending != nil && !p.State.Busy() {
		return status{"waiting", "Waiting for you"}
	} else if p.State.Repo != nil && !p.State.Busy() {
		return p.repoStatus()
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
	case p.State.Repo != nil:
		return p.repoHint()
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

// unfolds reports whether a timeline starts open: it is under way, the latest build, or says what went wrong.
func (p *Project) unfolds(b *block) bool {
	return b.working || b == p.built || slices.ContainsFunc(b.steps, func(s *step) bool { return s.state == stepFailed })
}

// retry is the API's route and body that take up a failed turn where it ended. The route is empty if there is none.
func (p *Project) retry(item *block) (route string, body object) {
	switch pending := p.State.Pending; {
	case item != p.failed || p.State.Closed:
		return "", nil
	case pending != nil && len(p.sent.Responses) > 0:
		return "/answers", object{"questionId": pending.ID, "optionId": p.sent.Responses[0].OptionID, "text": p.sent.Words()}
	case p.built != nil:
		return "/recheck", object{}
	case p.sent.Text != "":
		return "/messages", object{"text": p.sent.Text, "context": p.sent.Context}
	}
	return "", nil
}

// withoutOwnLinks drops a reply's list items that give the preview's or the zip's address, since both are on the page.
func (p *Project) withoutOwnLinks(reply string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(reply, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "- ") && (strings.HasSuffix(line, " "+p.PreviewURL) || strings.HasSuffix(line, p.api("/export")))
	}), "\n")
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return session.Title(line)
}

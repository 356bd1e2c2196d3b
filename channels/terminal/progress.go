package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/internal/steps"
)

const (
	replyStep = "conversation"
	// shownTail is how much of a reply that is being written the status line shows.
	shownTail = 60
)

func stepLabel(step string) string { return Line(steps.Title(step)) }

// progress shows a feed's events as they come.
type progress struct {
	screen  *Screen
	started time.Time // of the open step, if its start was seen
	text    []rune
}

func (p *progress) show(event api.Event) {
	if event.Skipped {
		return
	}
	switch event.Type {
	case api.EventStepStarted:
		p.started, p.text = event.At, nil
		if event.Step != replyStep || p.screen.terminal != nil {
			p.screen.Busy(stepLabel(event.Step))
		}
	case api.EventStepProgressed:
		if p.screen.terminal == nil {
			p.screen.Say("  %s", Line(event.Text))
		}
		p.screen.setDetail(event.Text)
	case api.EventTextAdded:
		p.text = append(p.text, []rune(event.Text)...)
		p.text = p.text[max(0, len(p.text)-shownTail):]
		p.screen.setDetail(string(p.text))
	case api.EventTextVoided:
		p.text = nil
	case api.EventStepFinished:
		p.finish(event)
	case api.EventSaid:
		p.screen.Reply(event.Text)
	case api.EventTurnEnded:
		p.screen.Rest()
	}
}

func (p *progress) finish(event api.Event) {
	screen := p.screen
	screen.Rest()
	if event.Step == replyStep {
		return
	}
	var took string
	if !p.started.IsZero() {
		took = fmt.Sprintf(" %.1fs", event.At.Sub(p.started).Seconds())
	}
	mark, word := screen.paint(green, "✓"), "done"
	if event.Problem != "" {
		mark, word = screen.paint(yellow, "!"), "stopped"
	}
	if screen.terminal != nil {
		screen.print(mark + " " + stepLabel(event.Step) + screen.paint(dim, took))
	} else {
		screen.Say("  %s%s", word, strings.Replace(took, " ", " after ", 1))
	}
	if event.Problem != "" {
		screen.Note("  %s", Line(event.Problem))
	}
}

package session

import (
	"cmp"
	"slices"
	"strings"
)

// unfinishedMark keeps a model that reads the history from taking an abandoned request for a part of its job.
const unfinishedMark = "(This was not finished. Do not go on with it unless asked.) "

// Retry says which work a turn takes up again.
type Retry struct {
	// Work is where that work began in the log.
	Work int `json:"work"`
	// RedoFrom is where its dead end began, if it came to one. What it did from there on is done anew.
	RedoFrom int `json:"redoFrom,omitempty"`
}

// Unfinished is work that failed, was stopped or was blocked, and can go on from where it stood.
type Unfinished struct {
	Retry
	// Option is the choice that started it, if one did.
	Option string
	// Stopped says that the user stopped it.
	Stopped bool

	// words started it otherwise, and are at request in the history.
	words   string
	request int
	// latest is the place in the history of the last that the user said to it, with which attached came.
	latest   int
	attached []Attachment
	// earlier was on offer when this failed, and is again while this is taken up: it may turn out to be a mere question.
	earlier *Unfinished
}

// Stranded are pictures that came with unfinished requests, and have not reached the preview.
type Stranded struct {
	// Request is the latest of those.
	Request  string
	Pictures []Attachment
}

func (s *Stranded) reclaim(pictures []Attachment) {
	s.Pictures = slices.DeleteFunc(slices.Clone(s.Pictures), func(a Attachment) bool { return slices.Contains(pictures, a) })
}

// retries follows the pieces of work that the log may come back to.
type retries struct {
	running, paused Unfinished
	// changedAt is the place of the latest entry after which earlier work no longer fits the session.
	changedAt int
}

// CanRetry reports whether CommandRetry has something to do: unfinished work, or a version that failed its checks.
func (s *State) CanRetry() bool {
	head, _ := s.Head()
	return !s.Closed && (s.Unfinished != nil || head.Outcome == OutcomeFailed && !s.Releasable(head.Commit))
}

// AsksToRetry reports whether words are no more than a button's label for CommandRetry.
func AsksToRetry(words string) bool { return isOneOf(words, "try again", "retry", "resume") }

// AsksToRepair reports whether it is CommandRepair, or no more than the words that a reply or a button gives for that.
func (in Input) AsksToRepair() bool {
	return in.Command != nil && in.Command.Name == CommandRepair ||
		len(in.Attachments) == 0 && isOneOf(in.Words(), "go on repairing", "keep repairing")
}

func isOneOf(words string, labels ...string) bool {
	return slices.Contains(labels, strings.ToLower(strings.Join(strings.Fields(strings.TrimRight(words, ".! \r\n")), " ")))
}

// applyToRetries follows applyToDialogue.
func (s *State) applyToRetries(entry Entry) {
	work := &s.retries
	switch event := entry.Event.(type) {
	case TurnStarted:
		s.takeUp(entry.Seq, event)
		s.Stranded.reclaim(work.running.attached)
	case PreviewChanged:
		s.Stranded = Stranded{}
	case TurnEnded:
		s.leave(event)
	case Asked:
		if event.Question.Pauses() && work.running.Work == s.Work.askedBy {
			work.paused = work.running
		}
		if event.Question.Pauses() || event.Question.Guards() {
			s.Unfinished = nil
		}
	case Answered:
		if event.QuestionID != "" {
			return
		}
		work.changedAt, s.Unfinished = entry.Seq, nil
		if event.OptionID == OptionStop && s.Settled != nil && s.Settled.Pauses() {
			work.paused.Stopped, work.paused.RedoFrom = true, 0
			s.abandon(work.paused)
		} else if event.OptionID != "" {
			work.running.Option, work.running.words = event.OptionID, ""
		}
	case Refused:
		s.History[work.running.latest].Text = "(a request that was refused)"
		s.Attachments = slices.DeleteFunc(s.Attachments, func(a Attachment) bool { return slices.Contains(work.running.attached, a) })
	case DesignProposed, DesignCorrected, VersionSaved, GateChecked, Concluded, Deployed, HostingStopped,
		BaseChosen, PlanProposed, ChangeProposed, WorkDropped, ChangeApplied:
		work.changedAt, s.Unfinished = entry.Seq, nil
	}
}

func (s *State) takeUp(place int, event TurnStarted) {
	running, said := &s.retries.running, len(s.History)-1
	switch {
	case event.Retries != nil:
		*running = *cmp.Or(s.Unfinished, running)
		s.Unfinished, running.earlier = running.earlier, nil
		request := &s.History[running.request]
		request.Text = strings.TrimPrefix(request.Text, unfinishedMark)
		// The failure opened the question again, and its answer still stands.
		if running.Option != "" && s.Pending != nil {
			s.Settled, s.answering, s.Pending = s.Pending, s.Pending, nil
		}
		return
	case event.Resumes:
		*running = s.retries.paused
	default:
		s.Agreed = nil
		*running = Unfinished{Retry: Retry{Work: place}, words: s.Running.Words(), request: said}
	}
	running.latest, running.attached = said, s.Running.Attachments
}

func (s *State) leave(event TurnEnded) {
	left := s.retries.running
	left.RedoFrom, left.Stopped = event.RedoFrom, event.Error != nil && event.Error.Code == CodeCancelled
	switch head, _ := s.Head(); {
	case event.RedoFrom > 0 && event.RedoFrom < s.retries.changedAt:
		s.markUnfinished(left) // What followed the dead end cannot be taken back.
	case event.Error != nil || event.RedoFrom > 0:
		s.abandon(left)
	case head.Outcome == OutcomeFailed && head.Number != s.Preview.Version && s.retries.changedAt > left.Work:
		s.markUnfinished(left)
	}
}

func (s *State) abandon(work Unfinished) {
	work.earlier, s.Unfinished = s.Unfinished, &work
	s.markUnfinished(work)
}

func (s *State) markUnfinished(work Unfinished) {
	if len(work.attached) > 0 {
		s.Stranded = Stranded{Request: work.words, Pictures: slices.Concat(s.Stranded.Pictures, work.attached)}
	}
	if work.words != "" && s.History[work.request].Text == work.words {
		s.History[work.request].Text = unfinishedMark + work.words
	}
}

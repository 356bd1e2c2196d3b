// Package journal lets a turn be written as straight-line code and still survive a crash.
//
// Every effect of a turn goes through the journal, which files it in the session's log under the place in the program
// where it happened. A resumed turn runs the same code from the top, and is handed back what was already finished.
// So between two journal calls, code must decide by State and earlier results alone.
package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/telemetry"
)

// ErrUnwritten marks a failure to add to the log. The turn cannot even record that it failed, so it must run again.
var ErrUnwritten = errors.New("the session's log could not be written")

// Journal is one attempt at one turn. Its methods must be called in sequence.
type Journal struct {
	// State is the session as the program has seen it so far. A resumed program sees it change just as the first did.
	State *session.State
	// Input is what the program acts on. For a turn that continues paused work, it is that work's input.
	Input session.Input
	// Spent is what this turn's model calls have consumed.
	Spent model.Usage
	// Span measures the turn, and is the parent of its steps'.
	Span telemetry.Span

	store     *store.Store
	sessionID string
	attempt   int64
	recorded  map[string][]session.Entry
	// resumedAt is where the current turn began. A step opened before it was closed by the pause.
	resumedAt int
	places    int
	answers   map[string]session.Answered // by question
}

// Open reads the running turn's past out of the session's whole log.
func Open(database *store.Store, sessionID string, attempt int64, log []session.Entry) *Journal {
	j := &Journal{store: database, sessionID: sessionID, attempt: attempt, recorded: map[string][]session.Entry{}, answers: map[string]session.Answered{}}
	// Work is known by the place of its first turn. A question can be put again by other turns before it is answered.
	began, workOf, askedBy := 0, make([]int, len(log)), map[string]int{}
	for i, entry := range log {
		switch event := entry.Event.(type) {
		case session.TurnStarted:
			j.resumedAt, j.Spent = entry.Seq, model.Usage{}
			if !event.Resumes {
				began = entry.Seq
			}
		case session.Asked:
			if _, again := askedBy[event.Question.ID]; !again {
				askedBy[event.Question.ID] = began
			}
		case session.Answered:
			if paused, ok := askedBy[event.QuestionID]; ok {
				began = paused
			}
		case session.ModelReplied:
			j.Spent.Add(event.Reply.Usage)
		}
		workOf[i] = began
	}
	j.State = session.Fold(log[:began+1])
	j.Input = *j.State.Running
	for _, entry := range log[began+1:] {
		if workOf[entry.Seq] != began {
			continue
		}
		j.recorded[entry.Key] = append(j.recorded[entry.Key], entry)
		if answer, ok := entry.Event.(session.Answered); ok {
			j.answers[answer.QuestionID] = answer
		}
	}
	return j
}

// Note records events, once.
func (j *Journal) Note(ctx context.Context, events ...session.Event) error {
	key := j.place(session.Type(events[0]))
	if past := j.recorded[key]; len(past) > 0 {
		j.apply(past)
		return nil
	}
	return j.append(ctx, key, events...)
}

// End records the turn's last events together with its end.
func (j *Journal) End(ctx context.Context, end session.TurnEnded, last ...session.Event) error {
	return j.append(ctx, "", append(slices.Clone(last), end)...)
}

func (j *Journal) place(name string) string {
	j.places++
	return fmt.Sprintf("%d:%s", j.places, name)
}

func (j *Journal) append(ctx context.Context, key string, events ...session.Event) error {
	entries, err := j.write(ctx, key, events...)
	j.apply(entries)
	return err
}

func (j *Journal) write(ctx context.Context, key string, events ...session.Event) ([]session.Entry, error) {
	// Work that is finished gets recorded, even if the turn is being stopped.
	entries, err := j.store.Append(context.WithoutCancel(ctx), j.sessionID, store.Write{Events: events, Key: key, Attempt: j.attempt})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnwritten, err)
	}
	return entries, nil
}

func (j *Journal) apply(entries []session.Entry) {
	for _, entry := range entries {
		j.State.Apply(entry)
	}
}

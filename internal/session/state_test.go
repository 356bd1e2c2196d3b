package session

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func after(events ...Event) *State {
	state := &State{}
	for _, event := range events {
		state.Apply(Entry{Event: event})
	}
	return state
}

func TestOnlyAnAnswerThatCameToNothingReopensItsQuestion(t *testing.T) {
	question := Question{ID: "q", Kind: QuestionPublish}
	failed := TurnEnded{Error: &Problem{}}
	asked := []Event{Asked{Question: question}, InputQueued{}, TurnStarted{}}
	assert.Equal(t, &question, after(append(asked, Answered{OptionID: OptionProduction}, failed)...).Pending)
	assert.Nil(t, after(append(asked, Answered{}, failed)...).Pending, "it had lapsed")
	assert.Nil(t, after(append(asked, Answered{OptionID: OptionProduction}, Deployed{}, failed)...).Pending, "it was carried out")
	assert.Nil(t, after(append(asked, Answered{OptionID: OptionProduction}, StepStarted{Name: "intent"})...).Settled)
}

func TestATaskStaysOpenForAMessageThatItAccepted(t *testing.T) {
	assert.True(t, after(InputQueued{}, TurnStarted{}, TurnEnded{Closes: true}).Closed)
	assert.False(t, after(InputQueued{}, TurnStarted{}, InputQueued{}, TurnEnded{Closes: true}).Closed)
}

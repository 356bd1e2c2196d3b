package session

import (
	"slices"

	"github.com/eveable/eveable/internal/spec"
)

// DesignCorrected changes the proposal while its question stays open. It belongs to no turn.
type DesignCorrected struct {
	Brief spec.Brief `json:"brief"`
	// Text replaces what led to the question.
	Text string `json:"text"`
}

func (s *State) applyToDetails(entry Entry) {
	event, ok := entry.Event.(DesignCorrected)
	if !ok || s.Proposal == nil {
		return
	}
	s.Proposal = &DesignProposed{Brief: event.Brief, Redesign: s.Proposal.Redesign}
	if open, ok := s.OpenQuestion(); ok && open.Question.Kind == QuestionDesign {
		s.Talk.asked = append(slices.Clip(s.Talk.asked), Asked{Text: event.Text, Question: open.Question})
	}
}

package app

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

func TestWhichChangesStand(t *testing.T) {
	// Each word is a version: one that passed, failed or was cut short (as a repaired one is), or an undo to a number.
	for history, want := range map[string][]int{
		"pass pass pass":                  {1, 2, 3},
		"pass pass pass undo2":            {1, 2},
		"pass pass pass undo2 undo1":      {1},
		"pass pass pass undo2 pass":       {1, 2, 5},
		"pass pass undo1 pass pass undo4": {1, 4},
		"cut pass cut cut pass":           {2, 5},
		"pass pass fail":                  {1, 2, 3},
		"pass pass cut":                   {1, 2, 3},
		"pass fail cut pass":              {1, 4},
		"pass pass fail undo2":            {1, 2},
		"pass pass pass cutundo2":         {1, 2, 3},
	} {
		state := &session.State{}
		for i, word := range strings.Fields(history) {
			version := session.Version{Number: i + 1, Commit: fmt.Sprint(i)}
			if _, to, undoes := strings.Cut(word, "undo"); undoes {
				version.Summary = undone(int(to[0]-'0')) + "“something”."
			}
			state.Apply(session.Entry{Event: session.VersionSaved{Version: version}})
			if word == "fail" {
				state.Apply(session.Entry{Event: session.Concluded{Outcome: session.OutcomeFailed}})
			} else if !strings.HasPrefix(word, "cut") {
				state.Apply(session.Entry{Event: session.GateChecked{Commit: version.Commit, Gate: spec.GateAll, Passed: true}})
				state.Apply(session.Entry{Event: session.Concluded{Outcome: session.OutcomePreviewReady}})
			}
		}
		var got []int
		for _, version := range changesThatStand(state) {
			got = append(got, version.Number)
		}
		assert.Equal(t, want, got, history)
	}
}

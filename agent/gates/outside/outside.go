// Package outside is the gate that says what the checks could not see of an app's model and outside services.
package outside

import (
	"context"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/outside"
)

// Gate holds nothing up. It keeps "works" from being read as a word on what no check reached.
var Gate = gates.Gate{
	Name: "outside", Step: "check_outside", Applies: func(s *gates.Subject) bool { return unseen(s.Files) != "" },
	Check: func(_ context.Context, _ *journal.Step, s *gates.Subject) (gates.Verdict, error) {
		told := unseen(s.Files)
		return gates.Verdict{Unchecked: told, Output: map[string]string{"status": spec.NotChecked, "message": told}}, nil
	},
}

func unseen(files spec.Tree) string {
	var sentences []string
	if slices.Contains(starter.Features(files), spec.FeatureAI) {
		sentences = append(sentences, "The AI's real answers were not checked: a stand-in answered in its place. "+
			"To try them, turn on AI for the preview in the Publishing tab.")
	}
	needs, _ := outside.Of(files) // The review has passed it.
	names := outside.Names(needs.Hosts)
	for _, need := range needs.Declared() {
		names = append(names, need.Name)
	}
	if len(names) > 0 {
		sentences = append(sentences, "What needs "+strings.Join(names, ", ")+" was not checked, since checks have no network and no keys. "+
			"The preview and the published app get them only from you, in the Publishing tab.")
	}
	return strings.Join(sentences, " ")
}

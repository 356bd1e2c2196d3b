package code

import (
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/spec"
)

// CheckByHand holds a person's changes to the writer's rules, and refuses in words for them. Nil content deletes a file.
func CheckByHand(tree spec.Tree, changes map[string][]byte) error {
	draft := NewDraft(tree)
	// Deletions go first, so that a file can give way to a folder or to another letter case.
	for _, deleting := range []bool{true, false} {
		for _, name := range slices.Sorted(maps.Keys(changes)) {
			if (changes[name] == nil) != deleting {
				continue
			}
			err := draft.Apply(name, changes[name])
			if rule, is := errors.AsType[forbidden](err); is {
				return refusal.New(http.StatusUnprocessableEntity, "the file %s is protected: %s", name, rule.forPerson)
			} else if err != nil {
				return refusal.New(http.StatusUnprocessableEntity, "%v", err)
			}
		}
	}
	return nil
}

// WhyReadOnly is empty unless a person may not so much as add a line to a file.
func WhyReadOnly(name string, content []byte) string {
	longer := content
	if IsText(content) {
		longer = append(slices.Clip(content), '\n')
	}
	rule, _ := errors.AsType[forbidden](keepProtected(Change{Path: name, Before: content, After: longer}))
	return rule.forPerson
}

package acceptance

import (
	"encoding/json"
	"slices"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

const renamedFile = "renamed.json"

// Follow has every check that looks for words which the owner has changed take the new ones too. No check is rewritten,
// so none can be weakened, and one that expects words to be absent still notices them.
func (s Suite) Follow(renames []spec.Rename) {
	var known []spec.Rename
	_ = json.Unmarshal(s[renamedFile], &known) // Only this writes it.
	for _, rename := range renames {
		if !slices.Contains(known, rename) {
			known = append(known, rename)
			s[renamedFile] = []byte(model.JSON(known) + "\n")
		}
	}
}

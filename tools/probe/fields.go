package probe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/eveable/eveable/internal/markdown"
)

// misfiled finds a field whose own column, in a row that the form wrote, was left empty or swapped with another field's.
// A column that holds anything else may be a hash, a cipher or a lookup of what was typed.
func misfiled(o outcome) (plain, detail string) {
	if o.Trouble != "" || o.Unsettled || o.Handed || o.sent || o.refused() {
		return "", ""
	}
	kept := strings.ToLower(asJSON(o.Changes) + asJSON(o.Storage))
	for _, c := range meaningful(o.Changes) {
		for _, e := range o.Entries {
			stored, has := e.in(c.After)
			if has && stored == "" && !strings.Contains(kept, e.Word) {
				return "does not save " + e.String(), fmt.Sprintf("%q was typed in the field %q, and is in no row. It %s", e.Word, e.Name, c)
			}
			for _, other := range o.Entries {
				theirs, _ := other.in(c.After)
				if e.Name != other.Name && strings.Contains(stored, other.Word) && strings.Contains(theirs, e.Word) {
					return fmt.Sprintf("saves %s as %s", e, other), fmt.Sprintf("%q was typed in the field %q. It %s", e.Word, e.Name, c)
				}
			}
		}
	}
	return "", ""
}

// in gives the text of the column that has the field's name.
func (e entry) in(r row) (text string, has bool) {
	for column, value := range r {
		if strings.EqualFold(strings.ReplaceAll(column, "_", ""), strings.ReplaceAll(e.Name, "_", "")) {
			text, isText := value.(string)
			return strings.ToLower(text), isText || value == nil
		}
	}
	return "", false
}

func (e entry) String() string { return "“" + markdown.OneLine(cmp.Or(e.Label, e.Name)) + "”" }

package probe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/markdown"
)

// misfiled finds a field whose own column, in a row that the form wrote, was left empty or swapped with another field's.
// A column that holds anything else may be a hash, a cipher or a lookup of what was typed.
func misfiled(o outcome) *problem {
	if o.Trouble != "" || o.Unsettled || o.Handed || o.sent || o.refused() {
		return nil
	}
	kept := strings.ToLower(asJSON(o.Changes) + asJSON(o.Storage))
	for _, c := range meaningful(o.Changes) {
		for _, e := range o.Entries {
			detail := func() string { return fmt.Sprintf("%q was typed in the field %q. The form %s", e.Word, e.Name, c) }
			stored, has := columnOf(c.After, e.Name)
			if has && stored == "" && !strings.Contains(kept, e.Word) {
				return &problem{plain: "does not save " + e.String(), detail: detail()}
			}
			for _, other := range o.Entries {
				theirs, _ := columnOf(c.After, other.Name)
				if e.Name != other.Name && strings.Contains(stored, other.Word) && strings.Contains(theirs, e.Word) {
					return &problem{plain: fmt.Sprintf("saves %s as %s", e, other), detail: detail()}
				}
			}
		}
	}
	return nil
}

// wiped finds a form that opened with a record's text, and has emptied one of its fields' columns though nobody cleared that field.
func wiped(o outcome) *problem {
	names := slices.Sorted(maps.Keys(o.Found))
	for _, c := range meaningful(o.Changes) {
		edits := slices.ContainsFunc(names, func(name string) bool {
			before, _ := columnOf(c.Before, name)
			return secrets.MatchString(before) && strings.EqualFold(before, o.Found[name])
		})
		for _, name := range names {
			before, _ := columnOf(c.Before, name)
			after, has := columnOf(c.After, name)
			switch {
			case !edits || !has || !secrets.MatchString(before) || after == before:
			case after == "":
				return &problem{
					plain:  fmt.Sprintf("erases the %s that was saved before", entry{Name: name}),
					detail: fmt.Sprintf("The column held %.60q, and the field opened with %q. The form %s", before, o.Found[name], c),
				}
			case o.Found[name] == "": // Left empty, it may mean "keep it".
				return &problem{skip: name}
			}
		}
	}
	return nil
}

// columnOf gives the text of the column that has a field's name, in lower case.
func columnOf(r row, field string) (text string, has bool) {
	for column, value := range r {
		if strings.EqualFold(strings.ReplaceAll(column, "_", ""), strings.ReplaceAll(field, "_", "")) {
			text, isText := value.(string)
			return strings.ToLower(text), isText || value == nil
		}
	}
	return "", false
}

func (e entry) String() string { return "“" + markdown.OneLine(cmp.Or(e.Label, e.Name)) + "”" }

package codeedit

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/merge"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/code"
)

// Change is what a person did to one file.
type Change struct {
	Path    string  `json:"path"`
	Text    *string `json:"text,omitempty" doc:"All of it. A file that exists keeps its byte order mark and line ends."`
	Was     *string `json:"was,omitempty" doc:"The text that this was typed over, if that is not the base's. What differs in the base is kept too."`
	From    string  `json:"from,omitempty" doc:"The file that this one begins as. To rename that, delete it too."`
	Deleted bool    `json:"deleted,omitempty"`
}

// Resolve gives the new bytes of each file that changes, or nil to delete it. It refuses what the writer would be refused.
func Resolve(base spec.Tree, changes []Change) (map[string][]byte, error) {
	if len(changes) > MaxChanges {
		return nil, refusal.New(http.StatusRequestEntityTooLarge, "%d files are changed, and the limit is %d at once", len(changes), MaxChanges)
	}
	files, named := map[string][]byte{}, map[string]bool{}
	for _, change := range changes {
		if named[change.Path] {
			return nil, refusal.New(http.StatusBadRequest, "the file %q is listed twice", change.Path)
		}
		named[change.Path] = true
		content, err := change.content(base)
		if err != nil {
			return nil, err
		}
		before, existed := base[change.Path]
		// Someone whose change another has made too still gets their save.
		typed := change.Was != nil && change.Text != nil && *change.Was != *change.Text
		if typed || existed != (content != nil) || !bytes.Equal(before, content) {
			files[change.Path] = content
		}
	}
	return files, code.CheckByHand(base, files)
}

func (c Change) content(base spec.Tree) ([]byte, error) {
	original, exists := base[cmp.Or(c.From, c.Path)]
	switch {
	case c.Deleted == (c.Text != nil || c.From != ""):
		return nil, refusal.New(http.StatusBadRequest, "the file %q needs either deleted, or text or from", c.Path)
	case c.Deleted:
		return nil, nil
	case c.Text == nil && !exists:
		return nil, refusal.New(http.StatusConflict, "there is no file %q to make %q from", c.From, c.Path)
	case c.Text == nil:
		return append([]byte{}, original...), nil
	case len(*c.Text) > MaxTextBytes || c.Was != nil && len(*c.Was) > MaxTextBytes:
		return nil, refusal.New(http.StatusRequestEntityTooLarge, "the text of %q is over the editor's limit of %d KiB", c.Path, MaxTextBytes>>10)
	case !code.IsText([]byte(*c.Text)):
		return nil, refusal.New(http.StatusUnprocessableEntity, "the text of %q holds a NUL character", c.Path)
	case !exists || !code.IsText(original):
		return append([]byte{}, *c.Text...), nil
	}
	text := code.Plain([]byte(*c.Text))
	if c.Was != nil {
		text, _ = merge.Text(code.Plain([]byte(*c.Was)), text, code.Plain(original))
	}
	return code.SavedLike(original, text), nil
}

// Summary names a version after the files that it changed.
func Summary(base spec.Tree, files map[string][]byte) string {
	const maxNamed = 2
	names := slices.Sorted(maps.Keys(files))
	verb := "Edited"
	if !slices.ContainsFunc(names, func(name string) bool { return files[name] != nil }) {
		verb = "Deleted"
	} else if !slices.ContainsFunc(names, func(name string) bool { return base[name] != nil }) {
		verb = "Added"
	}
	if len(names) > maxNamed {
		return fmt.Sprintf("%s %d files.", verb, len(names))
	}
	return fmt.Sprintf("%s %s.", verb, strings.Join(names, " and "))
}

package code

import (
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/eveable/eveable/internal/apppath"
	"github.com/eveable/eveable/internal/spec"
)

// NewRepositoryDraft begins a draft of a repository that we did not generate. Its settings and manifests may change,
// and only what writable allows.
func NewRepositoryDraft(base spec.Tree, writable func(name string) error, rules ...Rule) *Draft {
	d := &Draft{base: base, tree: maps.Clone(base), purposes: map[string]string{}, fits: func(spec.Tree) error { return nil }}
	protect := func(change Change) error {
		if Hidden(change.Path) {
			return fmt.Errorf("%s is protected: it is a lockfile or build output; a lockfile follows package.json by itself", change.Path)
		} else if !IsText(change.After) {
			return fmt.Errorf("%s would not be text, so no diff could show it; write a NUL as an escape", change.Path)
		} else if len(change.After) > apppath.MaxFileBytes {
			return fmt.Errorf("%s is larger than %d MiB", change.Path, apppath.MaxFileBytes>>20)
		} else if err := writable(change.Path); err != nil {
			return err
		}
		return d.clash(change.Path)
	}
	d.rules = append([]Rule{protect, keepTypesChecked}, rules...)
	return d
}

// clash says why a new file cannot stand beside the others on every system.
func (d *Draft) clash(name string) error {
	if _, exists := d.tree[name]; exists {
		return nil
	}
	lower := strings.ToLower(name)
	for other := range d.tree {
		switch folded := strings.ToLower(other); {
		case folded == lower:
			return fmt.Errorf("%s and %s differ only in letter case", other, name)
		case strings.HasPrefix(lower, folded+"/"):
			return fmt.Errorf("%s needs a folder where the file %s is", name, other)
		case strings.HasPrefix(folded, lower+"/"):
			return fmt.Errorf("%s is a folder, which holds %s", name, path.Base(other))
		}
	}
	return nil
}

// Package code has the narrow tools with which a model reads and changes an app. They work on a Draft in memory.
package code

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/eveable/eveable/internal/apppath"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/starter"
)

// ErrNothingChanged means that the model called its work done and had changed nothing.
var ErrNothingChanged = errors.New("the model changed nothing")

// Change is one file before and after a tool. Nil stands for no file.
type Change struct {
	Path          string
	Before, After []byte
}

// Rule says why a change is refused, in words for the model.
type Rule func(Change) error

// Draft is an app while it is being changed. The tree that it began from is never altered.
type Draft struct {
	// Reader is the model that works on it, whose window decides how much one read shows.
	Reader model.Facts

	base, tree spec.Tree
	rules      []Rule // the first says which paths are protected
	fits       func(spec.Tree) error
	revision   [sha256.Size]byte // equal for equal trees
	prepared   [sha256.Size]byte // the revision at which the work proper began
	purposes   map[string]string
	migrated   migrated
}

// NewDraft begins a draft in which the model's changes must also pass rules.
func NewDraft(base spec.Tree, rules ...Rule) *Draft {
	return &Draft{
		base: base, tree: maps.Clone(base), purposes: map[string]string{},
		rules: append([]Rule{keepProtected, keepTypesChecked}, rules...), fits: apppath.CheckTree,
	}
}

// Tree is the app as it stands.
func (d *Draft) Tree() spec.Tree { return maps.Clone(d.tree) }

// Changed lists the files that differ from the beginning, each with its purpose where the model gave one.
func (d *Draft) Changed() []spec.PlannedFile {
	files := []spec.PlannedFile{}
	for _, name := range d.tree.Changed(d.base) {
		files = append(files, spec.PlannedFile{Path: name, Purpose: d.purposes[name]})
	}
	return files
}

// State describes the draft for the loop.
func (d *Draft) State() string {
	return fmt.Sprintf("The project now (revision %x):\n%s", d.revision[:6], Outline(d.tree))
}

// Begin says that the changes so far were preparation, and do not count as work done.
func (d *Draft) Begin() { d.prepared = d.revision }

// Apply makes a change of a model's or a person's, if every rule allows it.
func (d *Draft) Apply(name string, content []byte) error {
	for _, rule := range d.rules {
		if err := rule(Change{Path: name, Before: d.tree[name], After: content}); err != nil {
			return err
		}
	}
	next := d.Tree()
	next[name] = content
	if content == nil {
		delete(next, name)
	}
	if err := d.fits(next); err != nil {
		return err
	}
	d.Adopt(next)
	return nil
}

// Adopt makes next the draft. It is for changes of our own, which the rules do not bind.
func (d *Draft) Adopt(next spec.Tree) {
	for _, name := range next.Changed(d.tree) {
		if Hidden(name) {
			continue // their content differs from run to run
		}
		for _, tree := range []spec.Tree{d.tree, next} {
			if content, ok := tree[name]; ok {
				for index, part := range sha256.Sum256(append([]byte(name+"\x00"), content...)) {
					d.revision[index] ^= part
				}
			}
		}
	}
	d.tree = maps.Clone(next)
}

// text is a file that the model may see, by the name that the model gave.
func (d *Draft) text(given string) (name, content string, err error) {
	name = relative(given)
	data, exists := d.tree[name]
	if !exists {
		data, exists = starter.KitPart(d.tree, name)
	}
	switch {
	case Hidden(name):
		return "", "", fmt.Errorf("%s is generated, and is never shown", name)
	case !exists:
		return "", "", d.missing(name)
	case !IsText(data):
		return "", "", fmt.Errorf("%s is not text (%d bytes)", name, len(data))
	}
	return name, Plain(data), nil
}

func (d *Draft) missing(name string) error {
	for _, other := range d.tree.Paths() {
		if strings.EqualFold(stem(other), stem(name)) {
			return fmt.Errorf("there is no file %s, but there is %s", name, other)
		}
	}
	return fmt.Errorf("there is no file %s", name)
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// relative forgives the prefixes that models copy from imports and logs. It leaves ".." for apppath to refuse.
func relative(name string) string {
	for _, prefix := range []string{sandbox.AppDir + "/", "./", "@/"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

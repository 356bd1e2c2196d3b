package origin

import (
	"maps"
	"slices"

	"github.com/eveable/eveable/internal/syntax"
)

type kind uint8

const (
	unknown  kind = iota // worked out at run time from its parts; text is the name of what a package exports
	words                // a string
	excerpt              // some part of a string, as split gives
	joined               // the parts of a template or a sum
	list                 // the parts, in order
	repeated             // any number of its one part
	choice               // one of the parts
	object               // fields; its parts are what any other key may hold
	function
	element // the type and the props
	yes
	no // false or null
)

// value is all that an expression can come to. Nil is undefined.
type value struct {
	kind   kind
	text   string
	at     spot
	parts  []*value
	fields map[string]*value
	scope  *scope
	looped bool // an element that is made once for each entry of a list
}

// spot is a node of the source.
type spot struct {
	file *syntax.File
	node *syntax.Node
}

var truth = map[bool]*value{true: {kind: yes}, false: {kind: no}}

func of(kind kind, parts ...*value) *value { return &value{kind: kind, parts: parts} }

func (v *value) is(kinds ...kind) bool { return v != nil && slices.Contains(kinds, v.kind) }

func (v *value) options() []*value {
	if v.is(choice) {
		return v.parts
	}
	return []*value{v}
}

// anything is a value of which nothing is known. It is shared, so that a choice holds it once.
var anything = of(unknown)

func either(values ...*value) *value {
	var options []*value
	seen := map[*value]bool{}
	for _, one := range values {
		for _, option := range one.options() {
			if !seen[option] {
				seen[option], options = true, append(options, option)
			}
		}
	}
	switch len(options) {
	case 0:
		return nil
	case 1:
		return options[0]
	}
	return of(choice, options...)
}

// each applies change to every option.
func (v *value) each(change func(*value) *value) *value {
	if !v.is(choice) {
		return change(v)
	}
	changed := make([]*value, len(v.parts))
	for i, option := range v.parts {
		changed[i] = change(option)
	}
	return either(changed...)
}

// may reports whether a test of the value can come out true, and whether false.
func (v *value) may() (pass, fail bool) {
	for _, option := range v.options() {
		empty := option == nil || option.is(no) || option.is(words) && option.text == ""
		pass, fail = pass || !empty, fail || empty || option.is(unknown, joined, excerpt)
	}
	return pass, fail
}

// orElse is the value, with fallback wherever it is absent.
func (v *value) orElse(absent func(*value) bool, fallback func() *value) *value {
	options := slices.DeleteFunc(slices.Clone(v.options()), absent)
	if len(options) < len(v.options()) || slices.ContainsFunc(options, func(option *value) bool { return option.is(unknown) }) {
		options = append(options, fallback())
	}
	return either(options...)
}

// entry is any one of a collection's.
func (v *value) entry() *value {
	return v.each(func(one *value) *value {
		switch {
		case one.is(list, repeated):
			return either(one.parts...)
		case one == nil, one.is(no):
			return nil
		}
		return anything
	})
}

func (v *value) nth(index int) *value {
	return v.each(func(one *value) *value {
		if !one.is(list) {
			return either(one.anyField(), nil)
		} else if index < len(one.parts) {
			return one.parts[index]
		}
		return nil
	})
}

func (v *value) field(name string) *value {
	return v.each(func(one *value) *value {
		switch {
		case one == nil, one.is(no):
			return nil
		case one.is(object):
			if found, has := one.fields[name]; has {
				return found
			}
			return either(one.parts...)
		case one.is(unknown) && one.text != "":
			return &value{text: one.text + "." + name}
		}
		return anything
	})
}

// anyField is what a key that is not known may find.
func (v *value) anyField() *value {
	return v.each(func(one *value) *value {
		if !one.is(object) {
			return one.entry()
		}
		found := slices.Clone(one.parts)
		for _, name := range slices.Sorted(maps.Keys(one.fields)) {
			found = append(found, one.fields[name])
		}
		return either(found...)
	})
}

// spread copies another's fields into an object.
func (v *value) spread(from *value) {
	names := map[string]bool{}
	for _, option := range from.options() {
		if option.is(unknown) || option.is(object) && len(option.parts) > 0 {
			v.parts = []*value{anything}
		}
		if option.is(object) {
			for name := range option.fields {
				names[name] = true
			}
		}
	}
	for name := range names {
		v.fields[name] = from.each(func(option *value) *value {
			if option.is(object) {
				if found, has := option.fields[name]; has {
					return found
				}
			}
			return v.field(name)
		})
	}
}

// scope holds the variables of one call, or of a module.
type scope struct {
	file      *syntax.File
	outer     *scope
	variables map[*syntax.Var]*value
}

func (s *scope) holding(variable *syntax.Var) *scope {
	for ; s != nil; s = s.outer {
		if _, has := s.variables[variable]; has && variable != nil {
			break
		}
	}
	return s
}

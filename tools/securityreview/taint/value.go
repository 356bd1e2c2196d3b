package taint

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/eveable/eveable/tools/securityreview/syntax"
)

// shape is what sort of thing a value is, where that changes a rule.
type shape uint8

const (
	shapeOther    shape = iota
	shapeText           // a string, written out or joined
	shapeRegexp         // text holds the literal
	shapeRequest        // the request itself
	shapeHeaders        // its headers
	shapeOwnURL         // the URL that was requested
	shapeURL            // a parsed URL
	shapeHost           // the host or origin of one
	shapeResolved       // a file path with its ".." parts worked out
)

type truth uint8

const (
	maybe truth = iota
	truthy
	falsy
)

const (
	hole         = "\x00" // in a value's text, a part that is not known
	maxTextBytes = 2000
	maxDepth     = 3 // of nested objects that are merged field by field
)

// value is what is known of an expression. It is not changed once made, except through its object.
type value struct {
	marks []mark
	text  string // the known parts, with holes between
	exact bool   // text is the whole value
	shape shape
	truth truth
	// api names what came from outside the app, such as "fs.readFile" or "pg.Pool().query".
	api    string
	secret string // the name of the secret setting that it holds
	user   bool   // it derives from the signed-in user

	object   *object
	closures []*closure
	schema   *schema
	query    *query
	table    string
	sets     *syntax.Node // the useState call whose setter it is

	yes, no facts // what holds if it is truthy, and if it is not

	field   string // in JSX: the name of a control that holds personal data
	submits bool   // in JSX: a button that sends its form elsewhere
}

// object holds the fields of an object, or the elements of an array by index.
type object struct {
	fields   map[string]*value
	rest     *value // whatever is stored under keys that are not known
	elements *value // a cache
}

type closure struct {
	node   *syntax.Node
	module *module
	scope  *scope
	client bool // it was made in code that runs in the browser
}

var (
	trusted   = &value{}
	undefined = &value{truth: falsy, exact: true}
)

func literal(text string) *value {
	v := &value{text: text[:min(len(text), maxTextBytes)], exact: true, shape: shapeText, truth: truthy}
	if text == "" {
		v.truth = falsy
	}
	return v
}

func newObject() *value { return &value{object: &object{fields: map[string]*value{}}, truth: truthy} }

func listOf(element *value) *value {
	list := newObject()
	list.object.rest = element
	return list
}

func (o *object) set(key string, v *value) { o.fields[key], o.elements = v, nil }

func (o *object) add(v *value) { o.rest, o.elements = union(o.rest, v), nil }

func (o *object) keys() []string { return slices.Sorted(maps.Keys(o.fields)) }

// get is a field that is known to be there, or nil.
func (v *value) get(key string) *value {
	if v == nil || v.object == nil {
		return nil
	}
	return v.object.fields[key]
}

// is reports whether v is known to be text, in any letter case.
func (v *value) is(text string) bool { return v != nil && v.exact && strings.EqualFold(v.text, text) }

func (v *value) with(change func(*value)) *value {
	changed := *v
	change(&changed)
	return &changed
}

func (v *value) as(shape shape) *value { return v.with(func(c *value) { c.shape = shape }) }

func (v *value) mapMarks(change func(mark) mark) *value {
	return v.with(func(c *value) {
		c.marks = make([]mark, len(v.marks))
		for i, m := range v.marks {
			c.marks[i] = change(m)
		}
	})
}

func (v *value) without(risks risk) *value {
	if risks&riskSQL != 0 {
		risks |= riskSpliced
	}
	return v.mapMarks(func(m mark) mark { m.risks &^= risks; return m })
}

// data is v's content without what is known of its form.
func (v *value) data() *value {
	return &value{marks: v.marks, user: v.user, secret: v.secret, field: v.field, submits: v.submits}
}

// part is a piece of v that has a name of its own, so that a check on it says nothing of the whole.
func (v *value) part(name string) *value {
	return v.data().mapMarks(func(m mark) mark { return m.below(name) })
}

// input finds request input that could do one of the harms.
func (v *value) input(risks risk) (mark, bool) {
	for _, m := range v.marks {
		if m.input && m.risks&risks != 0 {
			return m, true
		}
	}
	return mark{}, false
}

func (v *value) hasInput() bool {
	return slices.ContainsFunc(v.marks, func(m mark) bool { return m.input })
}

func (v *value) isRisky(risks risk) bool { _, found := v.input(risks); return found }

// element is any one field or element of v.
func (v *value) element() *value {
	if v.object == nil {
		return v.part("*")
	}
	if v.object.elements == nil {
		all := v.object.rest
		for _, key := range v.object.keys() {
			all = union(all, v.object.fields[key])
		}
		v.object.elements = union(all, undefined)
	}
	if len(v.marks) == 0 && !v.user {
		return v.object.elements
	}
	return union(v.object.elements, v.part("*"))
}

// flat is everything inside v as one piece of data. Its text lists the keys, names and constants.
func (v *value) flat() *value {
	if v.object == nil {
		return v
	}
	all, seen := &value{}, map[*object]bool{}
	var text []byte
	var visit func(*value)
	visit = func(v *value) {
		all.absorb(v)
		if len(text) < maxTextBytes {
			text = append(append(text, ' '), v.text...)
		}
		if v.object == nil || seen[v.object] {
			return
		}
		seen[v.object] = true
		for _, key := range v.object.keys() {
			if len(text) < maxTextBytes {
				text = append(append(text, ' '), key...)
			}
			visit(v.object.fields[key])
		}
		if v.object.rest != nil {
			visit(v.object.rest)
		}
	}
	visit(v)
	all.text = string(text)
	return all
}

// absorb adds other's content to a value that is still being made.
func (v *value) absorb(other *value) {
	v.marks = joinMarks(v.marks, other.marks)
	v.user = v.user || other.user
	v.submits = v.submits || other.submits
	v.secret = either(v.secret, other.secret)
	v.field = either(v.field, other.field)
}

// mix is one piece of data made from all the values.
func mix(values ...*value) *value {
	all := &value{}
	for _, v := range values {
		v = v.flat()
		all.absorb(v)
		if len(all.text) < maxTextBytes && v.text != "" {
			all.text += " " + v.text
		}
	}
	return all
}

func either[T comparable](a, b T) T {
	var zero T
	if a != zero {
		return a
	}
	return b
}

// union is a value that may be a or b. Either may be nil.
func union(a, b *value) *value { return unite(a, b, maxDepth) }

func unite(a, b *value, depth int) *value {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	u := &value{
		text: a.text, exact: a.exact && b.exact && a.text == b.text, shape: either(a.shape, b.shape), api: either(a.api, b.api),
		object: either(a.object, b.object), schema: either(a.schema, b.schema), query: either(a.query, b.query),
		table: either(a.table, b.table), sets: either(a.sets, b.sets), closures: slices.Clip(a.closures),
	}
	u.absorb(a)
	u.absorb(b)
	if len(b.text) > len(a.text) {
		u.text = b.text
	}
	if a.truth == b.truth {
		u.truth = a.truth
	}
	u.yes = outcome(a.yes, a.truth != falsy, b.yes, b.truth != falsy)
	u.no = outcome(a.no, a.truth != truthy, b.no, b.truth != truthy)
	for _, c := range b.closures {
		if len(u.closures) < maxMarks && !slices.ContainsFunc(u.closures, func(known *closure) bool { return known.node == c.node }) {
			u.closures = append(u.closures, c)
		}
	}
	switch {
	case a.object == b.object, a.object == nil && len(a.marks) == 0, b.object == nil && len(b.marks) == 0:
	case depth == 0:
		u.absorb(mix(a, b))
		u.object = nil
	default:
		u.object = uniteFields(a, b, depth-1)
	}
	return u
}

func uniteFields(a, b *value, depth int) *object {
	united := &object{fields: map[string]*value{}}
	for _, v := range []*value{a, b} {
		if v.object == nil {
			continue
		}
		united.rest = unite(united.rest, v.object.rest, depth)
		for key := range v.object.fields {
			if united.fields[key] == nil {
				united.fields[key] = unite(a.holds(key), b.holds(key), depth)
			}
		}
	}
	return united
}

// holds is what v may have under key, or nil.
func (v *value) holds(key string) *value {
	if field := v.get(key); field != nil || len(v.marks) == 0 {
		return field
	}
	return v.part(key)
}

// outcome is what holds after one of two ways, of which each may be impossible.
func outcome(a facts, aPossible bool, b facts, bPossible bool) facts {
	switch {
	case !aPossible:
		return b
	case !bPossible:
		return a
	}
	return a.or(b)
}

// settle applies what is known to v, and to depth levels of fields, so that it stays true where the facts do not.
func (f facts) settle(v *value, depth int) *value {
	if len(f) == 0 || v == nil {
		return v
	}
	if slices.ContainsFunc(v.marks, func(m mark) bool { return m.risks&f.cleared(m) != 0 }) {
		v = v.mapMarks(func(m mark) mark { m.risks &^= f.cleared(m); return m })
	}
	if depth == 0 || v.object == nil {
		return v
	}
	settled := &object{fields: make(map[string]*value, len(v.object.fields)), rest: f.settle(v.object.rest, depth-1)}
	changed := settled.rest != v.object.rest
	for key, field := range v.object.fields {
		settled.fields[key] = f.settle(field, depth-1)
		changed = changed || settled.fields[key] != field
	}
	if !changed {
		return v
	}
	return v.with(func(c *value) { c.object = settled })
}

// source is request input that nothing has checked.
func source(path string, risks risk) *value {
	return &value{marks: []mark{{path: path, risks: risks, input: true}}}
}

// unknown is text from outside the code, such as a stored row or another service's answer.
func (a *analysis) unknown() *value {
	a.serial++
	return &value{marks: []mark{{path: "?" + strconv.Itoa(a.serial), risks: riskAny}}}
}

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

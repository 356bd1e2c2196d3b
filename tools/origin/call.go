package origin

import (
	"maps"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/syntax"
)

// global begins the name of what is neither declared nor imported.
const global = "globalThis."

// These give back their first argument, as far as a page's words go.
var handingOn = []string{
	"react.memo", "react.forwardRef", "react.useCallback", "react.cache", "react.cloneElement", "react.Children.toArray", "react.use",
	"react.useDeferredValue", global + "Promise.all", global + "Object.freeze", global + "String", global + "structuredClone",
}

func (e *evaluator) invoke(node *syntax.Node, in *scope) *value {
	callee := node.Kids[0]
	if node.IsElement() || callee.Name() == "createElement" && len(node.Kids) > 2 {
		return e.element(node, in)
	}
	arguments := e.all(node.Kids[1:], in)
	if callee.Kind != syntax.Member || callee.Kids[1].Kind != syntax.String {
		return e.call(e.evaluate(callee, in), arguments...)
	}
	return e.evaluate(callee.Kids[0], in).each(func(receiver *value) *value { return e.method(receiver, callee.Name(), arguments) })
}

func (e *evaluator) element(node *syntax.Node, in *scope) *value {
	props := &value{kind: object, fields: map[string]*value{}}
	props.spread(e.evaluate(node.Kids[2], in))
	if children := e.all(node.Kids[3:], in); len(children) == 1 {
		props.fields["children"] = children[0]
	} else if len(children) > 1 {
		props.fields["children"] = of(list, children...)
	}
	return &value{kind: element, parts: []*value{e.evaluate(node.Kids[1], in), props}, at: spot{in.file, node}, looped: e.loops > 0}
}

func (e *evaluator) call(callee *value, arguments ...*value) *value {
	return callee.each(func(one *value) *value {
		switch {
		case one == nil:
			return nil
		case !one.is(function):
			return e.foreign(one, arguments)
		case e.running[one.at.node]:
			return anything
		}
		e.running[one.at.node], e.called[one.at.node] = true, true
		defer delete(e.running, one.at.node)
		in := &scope{file: one.at.file, outer: one.scope, variables: map[*syntax.Var]*value{}}
		e.bind(one.at.node.Kids[0], of(list, arguments...), in)
		var results []*value
		if !e.run(one.at.node.Kids[1], in, &results) {
			results = append(results, nil)
		}
		return either(results...)
	})
}

// foreign calls what is not the app's own.
func (e *evaluator) foreign(callee *value, arguments []*value) *value {
	name, first := packageName(callee), of(list, arguments...).nth(0)
	switch {
	case slices.Contains(handingOn, name):
		return first
	case name == "react.useMemo":
		return e.call(first)
	case name == "react.useState", name == "react.useOptimistic":
		return of(list, either(first, anything), anything)
	case name == global+"Array.from" && len(arguments) > 1:
		return e.method(first, "map", arguments[1:])
	case name == global+"Array.from", name == global+"Set" && first != nil:
		return of(repeated, first.entry())
	case name == global+"Object.values":
		return of(repeated, first.anyField())
	case name == global+"Object.entries" && first.is(object):
		var pairs []*value
		for _, key := range slices.Sorted(maps.Keys(first.fields)) {
			pairs = append(pairs, of(list, anything, first.fields[key]))
		}
		return of(repeated, either(append(pairs, first.parts...)...))
	case !strings.HasPrefix(name, global) && !strings.HasPrefix(name, "react."):
		e.app.reliesOn(arguments...) // It may be a query, or a schema of what a form may send.
	}
	return &value{text: name + "()", parts: append([]*value{callee}, arguments...)}
}

// packageName is the same however a package's export was imported.
func packageName(v *value) string {
	if !v.is(unknown) {
		return ""
	}
	return strings.NewReplacer(".*.", ".", ".default.", ".").Replace(v.text)
}

func (e *evaluator) method(receiver *value, name string, arguments []*value) *value {
	first := of(list, arguments...).nth(0)
	isList := receiver.is(list, repeated)
	visit := func(entry *value) *value {
		e.loops++
		defer func() { e.loops-- }()
		return e.call(first, entry, anything, receiver)
	}
	switch {
	case receiver == nil, receiver.is(no):
		return nil
	case receiver.is(words, excerpt):
		return ofText(receiver, name, arguments)
	case name == "map" && receiver.is(list):
		mapped := of(list)
		for _, entry := range receiver.parts {
			mapped.parts = append(mapped.parts, visit(entry))
		}
		return mapped
	case (name == "map" || name == "forEach") && first.is(function):
		return of(repeated, visit(receiver.entry()))
	case name == "flatMap":
		return of(repeated, visit(receiver.entry()).each(func(one *value) *value {
			if one.is(list, repeated) {
				return one.entry()
			}
			return one
		}))
	case !isList:
		return e.call(receiver.field(name), arguments...)
	case first.is(function):
		visit(receiver.entry()) // for what it compares
	}
	switch name {
	case "filter", "slice", "sort", "toSorted", "reverse", "toReversed":
		return of(repeated, receiver.entry())
	case "concat":
		return of(repeated, either(receiver.entry(), first.entry()))
	case "find", "findLast", "at":
		return either(receiver.entry(), nil)
	case "push", "unshift":
		receiver.kind, receiver.parts = repeated, []*value{either(append([]*value{receiver.entry()}, arguments...)...)}
	case "includes", "indexOf", "has":
		e.app.reliesOn(receiver, first)
	}
	return of(unknown, receiver)
}

func ofText(text *value, method string, arguments []*value) *value {
	part := &value{kind: excerpt, text: text.text, at: text.at}
	switch {
	case method == "trim":
		return text
	case method == "split":
		return of(repeated, part)
	case method == "slice" && text.is(excerpt):
		return text
	}
	return of(unknown, append([]*value{text}, arguments...)...)
}

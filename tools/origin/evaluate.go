package origin

import (
	"slices"
	"strconv"

	"github.com/eveable/eveable/internal/syntax"
)

// evaluator runs a page's code with no data: where it cannot know which way the code goes, it goes both.
type evaluator struct {
	app     *App
	modules map[*syntax.File]*scope
	// running are the functions on the stack, and called all that ever were.
	running, called map[*syntax.Node]bool
	// handedOver are functions that draw something and are kept in objects, as a table's cells are.
	handedOver []*value
	loops      int
	steps      int // that are left
}

func (e *evaluator) spend(steps int) bool {
	e.steps -= steps
	return e.steps > 0
}

func (e *evaluator) evaluate(node *syntax.Node, in *scope) *value {
	if !e.spend(1) {
		return anything
	}
	switch node.Kind {
	case syntax.Empty:
		return nil
	case syntax.String:
		return &value{kind: words, text: node.Text, at: spot{in.file, node}}
	case syntax.Constant:
		if node.Text == "true" || node.Text == "false" || node.Text == "null" {
			return truth[node.Text == "true"]
		}
	case syntax.Ident:
		return e.variable(node, in)
	case syntax.Template:
		return of(joined, e.all(node.Kids, in)...)
	case syntax.Array:
		return e.array(node.Kids, in)
	case syntax.Object:
		return e.object(node, in)
	case syntax.Member:
		return e.member(e.evaluate(node.Kids[0], in), node.Kids[1], in)
	case syntax.Call, syntax.New:
		return e.invoke(node, in)
	case syntax.Function:
		return &value{kind: function, text: node.Text, at: spot{in.file, node}, scope: in}
	case syntax.Unary:
		return unary(node.Text, e.evaluate(node.Kids[0], in))
	case syntax.Binary:
		return e.binary(node, in)
	case syntax.Assign:
		return e.assign(node, in)
	case syntax.If:
		var ways []*value
		for _, branch := range e.branches(node, in) {
			ways = append(ways, e.evaluate(branch, in))
		}
		return either(ways...)
	default:
	}
	return anything
}

func (e *evaluator) all(nodes []*syntax.Node, in *scope) []*value {
	values := make([]*value, len(nodes))
	for i, node := range nodes {
		values[i] = e.evaluate(node, in)
	}
	return values
}

// branches are those of an If that can be taken.
func (e *evaluator) branches(node *syntax.Node, in *scope) []*syntax.Node {
	switch pass, fail := e.evaluate(node.Kids[0], in).may(); {
	case !fail:
		return node.Kids[1:2]
	case !pass:
		return node.Kids[2:]
	}
	return node.Kids[1:]
}

func (e *evaluator) variable(node *syntax.Node, in *scope) *value {
	if holder := in.holding(node.Var); holder != nil {
		return holder.variables[node.Var]
	} else if link, imported := in.file.Imports[node.Text]; imported {
		return e.imported(in.file, link)
	} else if node.Text == "undefined" {
		return nil
	}
	return &value{text: global + node.Text}
}

func (e *evaluator) imported(importer *syntax.File, link syntax.Link) *value {
	file := e.app.project.Resolve(importer, link.From)
	if file == nil {
		return &value{text: link.From + "." + link.Name}
	} else if link.Name != "*" {
		return e.exported(file, link.Name)
	}
	all := &value{kind: object, fields: map[string]*value{}, parts: []*value{anything}}
	for name := range file.Exports {
		all.fields[name] = e.exported(file, name)
	}
	return all
}

func (e *evaluator) exported(file *syntax.File, name string) *value {
	if e.running[file.Body] || !e.spend(1) { // Modules that forward to each other.
		return anything
	}
	if e.modules[file] == nil {
		e.modules[file] = &scope{file: file, variables: map[*syntax.Var]*value{}}
		e.run(file.Body, e.modules[file], new([]*value))
	}
	e.running[file.Body] = true
	defer delete(e.running, file.Body)
	if own := file.Exports[name]; own != nil {
		return e.variable(own, e.modules[file])
	} else if link, forwarded := file.Forwards[name]; forwarded {
		return e.imported(file, link)
	} else if isJSON(file.Path) {
		return e.variable(file.Exports["default"], e.modules[file]).field(name)
	}
	for _, from := range file.Stars {
		if found := e.imported(file, syntax.Link{From: from, Name: name}); !found.is(unknown) {
			return found
		}
	}
	return anything
}

func (e *evaluator) array(nodes []*syntax.Node, in *scope) *value {
	made := of(list)
	for _, node := range nodes {
		if node.Kind != syntax.Spread {
			made.parts = append(made.parts, e.evaluate(node, in))
		} else if more := e.evaluate(node.Kids[0], in); more.is(list) && e.spend(len(more.parts)) {
			made.parts = append(made.parts, more.parts...)
		} else {
			made.kind, made.parts = repeated, append(made.parts, more.entry())
		}
	}
	if made.kind == repeated {
		made.parts = []*value{either(made.parts...)}
	}
	return made
}

func (e *evaluator) object(node *syntax.Node, in *scope) *value {
	made := &value{kind: object, fields: map[string]*value{}}
	for _, kid := range node.Kids {
		if kid.Kind == syntax.Spread {
			made.spread(e.evaluate(kid.Kids[0], in))
			continue
		}
		key, field := e.evaluate(kid.Kids[0], in), e.evaluate(kid.Kids[1], in)
		if key.is(words) {
			made.fields[key.text] = field
		} else {
			made.parts = append(made.parts, field)
		}
		if field.is(function) && draws(field.at.node) {
			e.handedOver = append(e.handedOver, field)
		}
	}
	return made
}

func draws(function *syntax.Node) bool {
	for node := range function.All() {
		if node.IsElement() {
			return true
		}
	}
	return false
}

func (e *evaluator) member(holder *value, key *syntax.Node, in *scope) *value {
	e.spend(len(holder.options()))
	if key.Kind == syntax.String {
		return holder.field(key.Text)
	} else if index, err := strconv.Atoi(key.Text); err == nil {
		return holder.nth(index)
	}
	names := e.evaluate(key, in)
	e.app.reliesOn(names)
	return names.each(func(name *value) *value {
		if name.is(words) {
			return holder.field(name.text)
		}
		return either(holder.anyField(), nil)
	})
}

func unary(operator string, operand *value) *value {
	if pass, fail := operand.may(); operator == "!" && pass != fail {
		return truth[fail]
	} else if operator == "void" {
		return nil
	}
	return anything
}

func (e *evaluator) binary(node *syntax.Node, in *scope) *value {
	left, right := e.evaluate(node.Kids[0], in), func() *value { return e.evaluate(node.Kids[1], in) }
	switch node.Text {
	case "&&":
		if pass, fail := left.may(); !pass {
			return left
		} else if fail {
			return either(truth[false], right())
		}
		return right()
	case "||":
		return left.orElse(func(v *value) bool { pass, _ := v.may(); return !pass }, right)
	case "??":
		return left.orElse(func(v *value) bool { return v == nil || v.is(no) }, right)
	case "+":
		return of(joined, left, right())
	case "==", "===", "!=", "!==":
		return e.compare(left, right(), node.Text[0] == '=')
	}
	return anything
}

func (e *evaluator) compare(left, right *value, wantEqual bool) *value {
	leftHolds, _ := left.may()
	if rightHolds, _ := right.may(); leftHolds && rightHolds { // A test for emptiness does not depend on the words.
		e.app.reliesOn(left, right)
	}
	if left.is(words) && right.is(words) {
		return truth[(left.text == right.text) == wantEqual]
	} else if left == nil && right.is(words) {
		return truth[!wantEqual]
	}
	return anything
}

// assign keeps the earlier value too, since the statement may be in a branch that is not taken.
func (e *evaluator) assign(node *syntax.Node, in *scope) *value {
	target, assigned := node.Kids[0], e.evaluate(node.Kids[1], in)
	if holder := in.holding(target.Var); holder != nil {
		if node.Text == "+=" {
			assigned = of(joined, holder.variables[target.Var], assigned)
		}
		holder.variables[target.Var] = either(holder.variables[target.Var], assigned)
	} else if target.Kind == syntax.Member {
		if changed := e.evaluate(target.Kids[0], in); changed.is(object) && target.Kids[1].Kind == syntax.String {
			changed.fields[target.Kids[1].Text] = either(changed.field(target.Kids[1].Text), assigned)
		} else if changed.is(object) {
			changed.parts = []*value{anything}
		}
	}
	return assigned
}

func (e *evaluator) bind(pattern *syntax.Node, to *value, in *scope) {
	switch pattern.Kind {
	case syntax.Ident:
		in.variables[pattern.Var] = to
	case syntax.Assign:
		e.bind(pattern.Kids[0], to.orElse(func(v *value) bool { return v == nil }, func() *value { return e.evaluate(pattern.Kids[1], in) }), in)
	case syntax.Array:
		for i, kid := range pattern.Kids {
			if kid.Kind == syntax.Spread {
				e.bind(kid.Kids[0], of(repeated, to.entry()), in)
			} else {
				e.bind(kid, to.nth(i), in)
			}
		}
	case syntax.Object:
		rest := &value{kind: object, fields: map[string]*value{}}
		if slices.ContainsFunc(pattern.Kids, func(kid *syntax.Node) bool { return kid.Kind == syntax.Spread }) {
			rest.spread(to)
		}
		for _, kid := range pattern.Kids {
			if kid.Kind == syntax.Spread {
				e.bind(kid.Kids[0], rest, in)
			} else {
				e.bind(kid.Kids[1], e.member(to, kid.Kids[0], in), in)
				delete(rest.fields, kid.Kids[0].Text)
			}
		}
	default:
	}
}

// run adds what a statement may return to results, and reports whether it always does.
func (e *evaluator) run(node *syntax.Node, in *scope, results *[]*value) (returns bool) {
	switch kids := node.Kids; node.Kind {
	case syntax.Block:
		for _, kid := range kids {
			if kid.Kind == syntax.Declare && kid.Text == "function" {
				e.run(kid, in, results)
			}
		}
		return slices.ContainsFunc(kids, func(kid *syntax.Node) bool { return e.run(kid, in, results) })
	case syntax.Declare:
		e.bind(kids[0], e.evaluate(kids[1], in), in)
	case syntax.Return:
		*results = append(*results, e.evaluate(kids[0], in))
		return true
	case syntax.Throw:
		return true
	case syntax.If:
		returns = true
		for _, branch := range e.branches(node, in) {
			returns = e.run(branch, in, results) && returns
		}
	case syntax.Try:
		returns = e.run(kids[0], in, results)
		e.bind(kids[1], anything, in)
		return (e.run(kids[2], in, results) || kids[2].Kind == syntax.Empty) && returns
	case syntax.Each:
		e.bind(kids[0], e.evaluate(kids[1], in).entry(), in)
		fallthrough
	case syntax.Loop:
		e.loops++
		e.run(kids[len(kids)-1], in, results)
		e.loops--
	case syntax.Switch:
		for _, kid := range kids {
			if kid.Kind == syntax.Block {
				e.run(kid, in, results)
			} else {
				e.app.reliesOn(e.evaluate(kid, in))
			}
		}
	default:
		e.evaluate(node, in)
	}
	return returns
}

package taint

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/syntax"
)

// Bounds that keep the work in proportion to the size of the app.
const (
	maxCallDepth = 48
	// A function is stepped into again with arguments of the same risks until it has cost this many nodes.
	nodesPerFunction = 12_000
	minRuns          = 3
	// Once the whole has cost this much, a function is stepped into again only with request input or with new risks.
	freeWork    = 200_000
	workPerNode = 3
)

// frame is one run of a function.
type frame struct {
	module *module
	scope  *scope
	this   *value
	node   *syntax.Node
	caller *frame
	depth  int
	client bool

	given  facts  // what held when it was called
	result *value // nil until it returns
	facts  facts  // what holds at every return
}

// callbacks is for the parts that hand a value to one of the app's functions.
type callbacks interface {
	callBack(callback *value, args ...*value) *value
}

// coverage is which functions have run, and which are still to be entered.
type coverage struct {
	pending    []*closure // every function met, so that one without a caller is still reviewed
	procedures []*value   // tRPC handlers
	ran        map[*syntax.Node]bool
	called     map[*syntax.Node]bool // by the app's own code
}

// caller steps into the app's functions, within a budget, and asks the models about all others.
type caller struct {
	ctx      context.Context
	now      *cursor
	judge    *judge
	coverage *coverage
	code     interface {
		eval(node *syntax.Node) *value
		bind(target *syntax.Node, v *value, declares bool)
	}
	sessions *sessions
	react    interface {
		setState(state *syntax.Node, next *value) *value
		release(v *value, depth int)
	}
	database interface {
		clientCall(c *call, result *value) *value
	}
	// goods knows the starter's files and payments, which are not stepped into.
	goods interface{ knownCall(c *call) *value }
	// models each know some code outside the app, and give nil for any other call.
	models []func(*call) *value

	runs         map[runKey]*runRecord
	work, budget int // in nodes
}

func (cl *caller) perform(c *call) *value {
	if known := cl.sessions.guardCall(cl.judge, c); known != nil {
		return known
	}
	if result := cl.goods.knownCall(c); result != nil {
		return result
	}
	if cl.sessions.isSessionLookup(c) {
		return cl.sessions.lookUpSession(c, cl.dispatch)
	}
	return cl.dispatch(c)
}

func (cl *caller) dispatch(c *call) *value {
	if result := starterMail(cl.judge, c); result != nil {
		return result
	}
	if c.node.Kind == syntax.New && c.callee.object != nil {
		if constructor := c.callee.get("constructor"); constructor != nil {
			cl.invoke(constructor, c.callee, c.args...)
		}
		return c.callee
	}
	if len(c.callee.closures) > 0 && c.callee.api == "" || c.callee.sets != nil {
		return cl.database.clientCall(c, cl.invoke(c.callee, c.receiver, c.args...))
	}
	cl.sessions.noteVerification(c)
	cl.judge.seeCall(c)
	for _, model := range cl.models {
		if result := model(c); result != nil {
			if result.query != nil && slices.ContainsFunc(c.args, func(arg *value) bool { return len(arg.closures) > 0 }) {
				cl.now.entry.use(result) // a callback may get the rows
			}
			return result
		}
	}
	return cl.foreignCall(c)
}

// invoke calls each of the app's functions that callee may be.
func (cl *caller) invoke(callee, this *value, args ...*value) *value {
	if callee.sets != nil && len(args) > 0 {
		return cl.react.setState(callee.sets, args[0])
	}
	switch len(callee.closures) {
	case 0:
		return mix(args...).data() // such as list.map(String)
	case 1:
		return cl.step(callee.closures[0], this, args)
	}
	sides := make([]side, len(callee.closures))
	for i, c := range callee.closures {
		sides[i].run = func() *value { return cl.step(c, this, args) }
	}
	return cl.now.branch(sides...)
}

type runKey struct {
	node   *syntax.Node
	risks  [4]uint32
	client bool
	field  string // the personal one that it is given, which its result may hold
}

type runRecord struct {
	count        int
	result       *value
	asks, checks bool // what it does to the entry
}

func (cl *caller) step(c *closure, this *value, args []*value) *value {
	if cl.now.frame.client && c.isAction() {
		return cl.now.unknown() // it runs on the server, where it is an entry point
	}
	for f := cl.now.frame; f != nil; f = f.caller {
		if f.node == c.node && f.scope.parent == c.scope || cl.now.frame.depth > maxCallDepth {
			cl.now.entry.use(args...)
			return mix(args...).data()
		}
	}
	cl.coverage.called[c.node] = true
	key, allowed := runKey{node: c.node, client: cl.now.frame.client}, max(minRuns, nodesPerFunction/c.node.Size)
	for i, arg := range args {
		key.risks[i%len(key.risks)] |= cl.now.facts.risksOf(arg, 2)
		key.field = cmp.Or(key.field, personalField(arg), cmp.Or(arg.get("children"), arg).field)
	}
	if all := key.risks[0] | key.risks[1] | key.risks[2] | key.risks[3]; cl.work > cl.budget && all < inputRisks {
		key.risks, allowed = [4]uint32{all}, 1
	} else if cl.now.entry.inSession > 0 && all < inputRisks {
		allowed = minRuns // nearly every entry asks for the session, and in the same way
	}
	record := cl.runs[key]
	if record == nil {
		record = &runRecord{result: trusted}
		cl.runs[key] = record
	}
	record.count++
	if record.count > allowed {
		cl.now.entry.use(args...)
		cl.now.entry.asked, cl.now.entry.checked = cl.now.entry.asked || record.asks, cl.now.entry.checked || record.checks
		return record.result
	}
	asked, checked := cl.now.entry.asked, cl.now.entry.checked
	record.result = cl.run(c, this, args)
	record.asks, record.checks = record.asks || cl.now.entry.asked && !asked, record.checks || cl.now.entry.checked && !checked
	return record.result
}

func (c *closure) isAction() bool { return c.module.actions || c.node.Kids[1].Directs("use server") }

func (cl *caller) run(c *closure, this *value, args []*value) *value {
	if cl.ctx.Err() != nil {
		return trusted
	}
	cl.coverage.ran[c.node] = true
	cl.work += c.node.Size
	caller, before := cl.now.frame, cl.now.ending
	f := &frame{
		module: c.module, scope: newScope(c.scope), this: cmp.Or(this, caller.this), node: c.node,
		given: cl.now.facts, caller: caller, depth: caller.depth + 1, client: (caller.client || c.client) && !c.isAction(),
	}
	cl.now.frame, cl.now.ending = f, continues
	for i, parameter := range c.node.Kids[0].Kids {
		switch {
		case parameter.Kind == syntax.Spread:
			rest := listOf(nil)
			for _, arg := range args[min(i, len(args)):] {
				rest.object.add(arg)
			}
			cl.code.bind(parameter.Kids[0], rest, true)
		case i < len(args):
			cl.code.bind(parameter, args[i], true)
		default:
			cl.code.bind(parameter, undefined, true)
		}
	}
	cl.code.eval(c.node.Kids[1])
	cl.now.returns(undefined)
	cl.now.frame = caller
	if f.result == nil {
		return trusted // it always throws, and so the ending stays
	}
	cl.now.facts, cl.now.ending = f.facts, before
	return f.result
}

// callBack calls a function that was handed to other code, which may never call it.
func (cl *caller) callBack(callback *value, args ...*value) *value {
	result := trusted
	cl.now.branch(side{}, side{run: func() *value {
		result = cl.invoke(callback, nil, args...)
		return nil
	}})
	return result
}

// foreignCall is a call into code that is not in the app. Its result is unknown, and is not the request's own text.
func (cl *caller) foreignCall(c *call) *value {
	cl.now.entry.use(c.receiver)
	cl.now.entry.use(c.args...)
	if trust := trustByName(cl.now, c); trust != nil {
		return trust
	}
	if c.name == "register" && c.arg(0).exact {
		return props(map[string]*value{"name": c.arg(0)}) // react-hook-form's attributes for a control
	}
	root := rootName(c.node)
	if (c.name == "query" || c.name == "mutation") && strings.HasSuffix(root, "rocedure") && len(c.arg(0).closures) > 0 {
		cl.coverage.procedures = append(cl.coverage.procedures, &value{closures: c.arg(0).closures, api: root})
	}
	result := cl.now.unknown()
	result.api = c.name + "()"
	if c.callee.api != "" && len(c.callee.api) < maxAPIBytes {
		result.api = c.callee.api + "()"
	}
	if c.node.Kind == syntax.New || strings.Contains(c.callee.api, "Response.") {
		result.truth = truthy
	}
	if slices.ContainsFunc(c.args, func(arg *value) bool { return arg.secret != "" }) {
		result.api = adminClient + result.api
	}
	for _, arg := range c.args {
		cl.react.release(arg, 1)
		if len(arg.closures) > 0 && arg.api == "" {
			// The result may be a wrapped handler, which is entered when it is exported.
			result.closures = append(result.closures, arg.closures...)
			if cl.now.frame.node != nil {
				cl.callBack(arg, guessArguments(cl.now, arg.closures[0].node, nil)...)
			}
		}
	}
	return result
}

func rootName(node *syntax.Node) string {
	for node.Kind == syntax.Call || node.Kind == syntax.Member {
		node = node.Kids[0]
	}
	return node.Text
}

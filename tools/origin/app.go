// Package origin finds where in an app's source an element of one of its pages comes from.
//
// It runs the page's code with no data, which gives a sketch of all that the page can show, and looks for the element there
// by its words, its tag and classes, and those of its ancestors.
package origin

import (
	"bytes"
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/syntax"
	"github.com/eveable/eveable/tools/graph"
)

const (
	// The work that one page, and all of them, may take.
	maxPageSteps = 1_000_000
	maxAppSteps  = 10_000_000

	jsonOpening = "export default "
)

// App is one version's source. It is safe for concurrent use.
type App struct {
	files   spec.Tree
	graph   *graph.Graph
	project syntax.Project
	pages   []*page
	// relied are the strings that the app also compares, looks up or sends.
	relied map[*syntax.Node]bool
}

type page struct {
	route string
	files []string // the page's, then its layouts' from the inside out
	sketch
}

// Read sketches every page, since words that one shows may be what another relies on.
func Read(files spec.Tree) *App {
	a := &App{files: files, graph: graph.Of(files), project: syntax.Project{}, relied: map[*syntax.Node]bool{}}
	for _, route := range a.graph.Routes {
		if route.Kind == graph.Page {
			a.addPage(route.Path, route.File)
		}
	}
	if missing := a.moduleIn("app", "not-found"); missing != "" {
		a.addPage("/[[...missing]]", missing)
	}
	for _, p := range a.pages {
		for _, name := range a.filesOf(p) {
			if a.project[name] != nil || !syntax.IsCode(name) && !isJSON(name) {
				continue
			}
			if file, problem := syntax.Parse(name, asModule(name, files[name])); problem == nil {
				a.project[name] = file
			}
		}
	}
	left := maxAppSteps
	for _, p := range a.pages {
		left -= a.draw(p, min(left, maxPageSteps))
	}
	return a
}

func isJSON(name string) bool { return path.Ext(name) == ".json" }

func asModule(name string, source []byte) []byte {
	if isJSON(name) {
		return slices.Concat([]byte(jsonOpening), source)
	}
	return source
}

func (a *App) moduleIn(folder, stem string) string {
	for _, ending := range []string{".tsx", ".jsx", ".js"} {
		if name := path.Join(folder, stem+ending); a.files[name] != nil {
			return name
		}
	}
	return ""
}

func (a *App) addPage(route, file string) {
	p := &page{route: route, files: []string{file}}
	for folder := path.Dir(file); folder != "." && folder != "/"; folder = path.Dir(folder) {
		p.files = append(p.files, a.moduleIn(folder, "template"), a.moduleIn(folder, "layout"))
	}
	p.files = slices.DeleteFunc(p.files, func(name string) bool { return name == "" })
	a.pages = append(a.pages, p)
}

func (a *App) filesOf(p *page) []string {
	return slices.Concat(p.files, a.graph.Dependencies(p.files...))
}

func (a *App) draw(p *page, steps int) (spent int) {
	e := &evaluator{
		app: a, modules: map[*syntax.File]*scope{}, running: map[*syntax.Node]bool{}, called: map[*syntax.Node]bool{}, steps: steps,
	}
	d := drawing{evaluator: e, nesting: map[*syntax.Node]int{}, open: map[*value]bool{}}
	var content *value
	for _, name := range p.files {
		if file := a.project[name]; file != nil {
			props := &value{kind: object, fields: map[string]*value{"children": content}, parts: []*value{anything}}
			content = e.call(e.exported(file, "default"), props)
		}
	}
	d.draw(content, place{}, pen{}.lifted())
	for i := 0; i < len(e.handedOver); i++ {
		if loose := e.handedOver[i]; !e.called[loose.at.node] {
			props := &value{kind: object, fields: map[string]*value{"children": of(repeated, e.call(loose, anything))}}
			d.box(&box{portal: true}, props, place{looped: true}, pen{})
		}
	}
	d.whole = e.steps > 0
	p.sketch = d.sketch
	return steps - max(e.steps, 0)
}

// reliesOn notes that the app's behaviour depends on these strings.
func (a *App) reliesOn(values ...*value) {
	seen := map[*value]bool{}
	for ; len(values) > 0; values = values[1:] {
		if v := values[0]; v.is(words) {
			a.relied[v.at.node] = true
		} else if v.is(choice, list, repeated) && !seen[v] {
			seen[v], values = true, append(slices.Clip(values), v.parts...)
		}
	}
}

// pageAt is the page that Next.js would choose for a path, or nil.
func (a *App) pageAt(address string) *page {
	address, _, _ = strings.Cut(strings.ReplaceAll(address, "#", "?"), "?")
	parts := strings.FieldsFunc(address, func(r rune) bool { return r == '/' })
	fitting := map[string]*page{}
	for _, p := range slices.Backward(a.pages) {
		if rank, fits := rankOf(p.route, parts); fits {
			fitting[rank] = p
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	return fitting[slices.Min(slices.Collect(maps.Keys(fitting)))]
}

// rankOf sorts a fixed segment before a variable one, and that before one that takes all the rest.
func rankOf(route string, parts []string) (rank string, fits bool) {
	for _, segment := range strings.FieldsFunc(route, func(r rune) bool { return r == '/' }) {
		switch {
		case strings.HasPrefix(segment, "[[..."):
			return rank + "d", true
		case len(parts) == 0:
			return "", false
		case strings.HasPrefix(segment, "[..."):
			return rank + "c", true
		case strings.HasPrefix(segment, "["):
			rank += "b"
		case segment == parts[0] || segment == unescaped(parts[0]):
			rank += "a"
		default:
			return "", false
		}
		parts = parts[1:]
	}
	return rank, len(parts) == 0
}

func unescaped(segment string) string {
	plain, _ := url.PathUnescape(segment) // It is empty if it is not well formed.
	return cmp.Or(plain, segment)
}

// lineOf counts from 1.
func (a *App) lineOf(at spot) int {
	if at.node.IsElement() {
		return at.file.Line(at.node.Kids[1])
	}
	source := asModule(at.file.Path, a.files[at.file.Path])
	return 1 + bytes.Count(source[:at.file.Start(source, at.node)], []byte("\n"))
}

package graph

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/syntax"
)

const defaultExport = "default"

var (
	// Vue and Svelte keep a component's script inside its markup.
	markupExtensions = []string{".vue", ".svelte"}
	scriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"}
	scriptElement    = regexp.MustCompile(`(?ims)^<script(?:\s(?:[^>"]|"[^"]*")*)?>(.*?)</script>`)
	componentName    = regexp.MustCompile(`^\p{Lu}`)
)

// module is what a script says by itself, so it can be kept for as long as its content is the same.
type module struct {
	Specifiers, Exports, Components []string
	// Routes are those that it hands to a client-side router.
	Routes  []string
	Problem string
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func isScript(name string) bool {
	return slices.Contains(scriptExtensions, extension(name)) || slices.Contains(markupExtensions, extension(name))
}

// language is all that readScripts needs to know of a file's name.
func language(name string) string {
	if strings.HasSuffix(strings.ToLower(name), ".d"+extension(name)) {
		return ".d" + extension(name)
	}
	return extension(name)
}

// script is a module that has yet to be read.
type script struct {
	content
	source []byte
	*module
}

// readScripts runs on goroutines of its own, where a panic over one repository's code would end the whole service.
func readScripts(scripts []script) {
	defer func() {
		if recover() == nil {
			return
		} else if len(scripts) == 1 {
			*scripts[0].module = module{Problem: "the parser failed inside it"}
			return
		}
		for at, one := range scripts {
			*one.module = module{}
			readScripts(scripts[at : at+1])
		}
	}()
	sources := make([]*syntax.Source, len(scripts))
	for at, one := range scripts {
		language, source := one.Language, bytes.TrimPrefix(one.source, byteOrderMark)
		if slices.Contains(markupExtensions, language) {
			language, source = ".ts", scriptsIn(source)
			one.Exports, one.Components = []string{defaultExport}, []string{syntax.AnonymousDefault}
		}
		sources[at] = &syntax.Source{Name: "module" + language, Text: keepTypes(language, source)}
	}
	syntax.ParseBatch(sources)
	for at, one := range scripts {
		if source := sources[at]; source.Problem != nil {
			one.Problem = source.Problem.Error()
		} else {
			one.add(source.File, source.Text)
		}
		one.Specifiers, one.Exports, one.Components = distinct(one.Specifiers), distinct(one.Exports), distinct(one.Components)
	}
}

func scriptsIn(markup []byte) (source []byte) {
	for _, element := range scriptElement.FindAllSubmatch(markup, -1) {
		source = append(append(source, element[1]...), '\n')
	}
	return source
}

func (m *module) add(file *syntax.File, source []byte) {
	m.Specifiers = append(m.Specifiers, file.Loads...)
	for _, inline := range syntax.InlineImports(source) {
		m.Specifiers = append(m.Specifiers, inline.From)
	}
	for name := range file.Exports {
		m.Exports = append(m.Exports, withoutTypeMark(name))
	}
	for name := range file.Forwards {
		m.Exports = append(m.Exports, name)
	}
	for _, from := range file.Stars {
		m.Exports = append(m.Exports, "* from "+from)
	}
	hasNamedExports := len(m.Exports) > 1 || file.Exports[defaultExport] == nil // the compiler gives CommonJS a default export
	for node := range file.Body.All() {
		if specifier, found := loadedBy(node); found {
			m.Specifiers = append(m.Specifiers, specifier)
		} else if node.Kind == syntax.Assign && !hasNamedExports {
			m.Exports = append(m.Exports, assignedExports(node.Kids[0], node.Kids[1])...)
		}
	}
	for _, statement := range file.Body.Kids {
		m.declare(statement)
	}
	if slices.ContainsFunc(file.Loads, isRouterPackage) {
		m.Routes = append(m.Routes, declaredRoutes(file.Body, "/")...)
	}
}

// loadedBy reads import("…") and require("…").
func loadedBy(node *syntax.Node) (specifier string, found bool) {
	if node.Kind != syntax.Call || len(node.Kids) < 2 {
		return "", false
	}
	callee, argument := node.Kids[0], node.Kids[1]
	if callee.Var != nil || (callee.Text != "import" && callee.Text != "require") {
		return "", false
	}
	if argument.Kind == syntax.Template && len(argument.Kids) == 1 {
		argument = argument.Kids[0]
	}
	return argument.Text, argument.Kind == syntax.String && argument.Text != ""
}

// declare notes the components of a top-level statement.
func (m *module) declare(statement *syntax.Node) {
	switch statement.Kind {
	case syntax.Block:
		for _, part := range statement.Kids {
			m.declare(part)
		}
	case syntax.Declare:
		name := statement.Kids[0].Text
		if (name == syntax.AnonymousDefault || componentName.MatchString(name)) && isComponent(statement.Kids[1]) {
			m.Components = append(m.Components, name)
		}
	}
}

// assignedExports reads CommonJS's exports.name = … and module.exports = {…}.
func assignedExports(target, value *syntax.Node) (names []string) {
	switch {
	case target.Kind != syntax.Member:
	case target.Kids[0].Name() == "exports":
		names = append(names, target.Name())
	case target.Kids[0].Text == "module" && target.Name() == "exports" && value.Kind == syntax.Object:
		for _, property := range value.Kids {
			if property.Kind == syntax.Property {
				names = append(names, property.Kids[0].Name())
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// isComponent reports whether a value is a function that holds JSX, a wrapper such as memo around one, or a class that renders.
func isComponent(value *syntax.Node) bool {
	switch {
	case value.Kind == syntax.Function:
		for node := range value.All() {
			if node.IsElement() {
				return true
			}
		}
	case value.Kind == syntax.Call && !value.IsElement():
		return slices.ContainsFunc(value.Kids[1:], isComponent)
	case value.Kind == syntax.Object:
		render := property(value, "render")
		return render != nil && isComponent(render)
	}
	return false
}

func property(object *syntax.Node, name string) *syntax.Node {
	for _, member := range object.Kids {
		if member.Kind == syntax.Property && member.Kids[0].Kind == syntax.String && member.Kids[0].Text == name {
			return member.Kids[1]
		}
	}
	return nil
}

// componentNames calls a nameless component after its file.
func (m *module) componentNames(file string) []string {
	names := slices.Clone(m.Components)
	if at := slices.Index(names, syntax.AnonymousDefault); at >= 0 {
		names[at] = strings.TrimSuffix(path.Base(file), path.Ext(file))
	}
	return names
}

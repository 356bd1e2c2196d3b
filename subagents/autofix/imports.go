package autofix

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

var (
	importStatement = regexp.MustCompile(`(?m)^import\s+(type\s+)?(?:([\w$]+|\*\s*as\s+[\w$]+)\s*,?\s*)?(?:\{([^}]*)\}\s*)?from\s*["']([^"'\n]+)["'];?[ \t]*\n?`)
	comment         = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/`)
	duplicateName   = regexp.MustCompile("Duplicate identifier|is defined multiple times")
)

// binding is one name that an import brings in. imported is "default" or "*" outside braces.
type binding struct {
	imported, local string
	typeOnly        bool
}

type importDeclaration struct {
	from     string
	bindings []binding
}

// rewriteImports passes each import to edit, and writes anew only those whose bindings it changes.
func rewriteImports(source string, edit func(importDeclaration) []binding) string {
	return importStatement.ReplaceAllStringFunc(source, func(statement string) string {
		declaration := parseImport(statement)
		edited := edit(importDeclaration{declaration.from, slices.Clone(declaration.bindings)})
		if slices.Equal(edited, declaration.bindings) {
			return statement
		}
		return importDeclaration{declaration.from, edited}.String()
	})
}

func importsOf(source string) (declarations []importDeclaration) {
	for _, statement := range importStatement.FindAllString(source, -1) {
		declarations = append(declarations, parseImport(statement))
	}
	return declarations
}

func parseImport(statement string) importDeclaration {
	match := importStatement.FindStringSubmatch(statement)
	declaration, typeOnly := importDeclaration{from: match[4]}, match[1] != ""
	if words := strings.Fields(match[2]); len(words) == 1 {
		declaration.bindings = []binding{{"default", words[0], typeOnly}}
	} else if len(words) > 1 {
		declaration.bindings = []binding{{"*", words[len(words)-1], typeOnly}}
	}
	for specifier := range strings.SplitSeq(comment.ReplaceAllString(match[3], ""), ",") {
		words := strings.Fields(specifier)
		inlineType := len(words)%2 == 0 && len(words) > 0 // "type A", "type A as B"
		if inlineType {
			words = words[1:]
		}
		if len(words) > 0 {
			declaration.bindings = append(declaration.bindings, binding{words[0], words[len(words)-1], typeOnly || inlineType})
		}
	}
	return declaration
}

func (d importDeclaration) String() string {
	var clauses, named []string
	for index, name := range d.bindings {
		specifier := name.local
		if name.imported != name.local {
			specifier = name.imported + " as " + name.local
		}
		if name.typeOnly {
			specifier = "type " + specifier
		}
		switch {
		case name.imported == "*":
			clauses = append(clauses, specifier)
		case name.imported == "default" && !name.typeOnly && index == 0:
			clauses = append(clauses, name.local)
		default:
			named = append(named, specifier)
		}
	}
	if len(named) > 0 {
		clauses = append(clauses, "{ "+strings.Join(named, ", ")+" }")
	}
	if len(clauses) == 0 {
		return ""
	}
	return "import " + strings.Join(clauses, ", ") + ` from "` + d.from + "\";\n"
}

// removeDuplicateImports drops a second import of the same thing. One name for two things needs the model.
func removeDuplicateImports(_ context.Context, r *repair) error {
	type origin struct {
		from string
		binding
	}
	for _, problem := range r.problems {
		source := r.source(problem.File)
		if source == "" || !duplicateName.MatchString(problem.Message) {
			continue
		}
		all, seen := map[origin]bool{}, map[origin]bool{}
		for _, declaration := range importsOf(source) {
			for _, name := range declaration.bindings {
				all[origin{declaration.from, name}] = true
			}
		}
		r.save(problem.File, rewriteImports(source, func(declaration importDeclaration) []binding {
			return slices.DeleteFunc(declaration.bindings, func(name binding) bool {
				this, asValue := origin{declaration.from, name}, origin{declaration.from, binding{name.imported, name.local, false}}
				repeated := seen[this] || name.typeOnly && all[asValue]
				seen[this] = true
				return repeated
			})
		}))
		r.explain("Removed a repeated import in %s.", problem.File)
	}
	return nil
}

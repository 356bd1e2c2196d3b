package packages

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

var (
	sourceExtensions = []string{".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".css"}
	// At the start of a line only, so that words in a string are not taken for an import.
	importLine = regexp.MustCompile(`(?m)^(?:(?:import|export|\})[^"'\n]*\bfrom|@?import)\s*["']((?:@[\w.-]+/)?\w[\w.-]*)[/"']`)
)

// undeclaredImports finds packages that resolve in a sandbox, through the toolchain, and would not anywhere else.
func (p project) undeclaredImports(tree spec.Tree) *spec.Failure {
	shared, wanted := starter.Packages(), p.manifest.wanted()
	var lines []string
	for _, file := range tree.Paths() {
		if !slices.Contains(sourceExtensions, path.Ext(file)) {
			continue
		}
		content := bytes.TrimPrefix(tree[file], []byte("\ufeff"))
		for _, match := range importLine.FindAllSubmatchIndex(content, -1) {
			name := string(content[match[2]:match[3]])
			if _, declared := wanted[name]; !declared && shared[name] != "" {
				line := 1 + bytes.Count(content[:match[0]], []byte("\n"))
				lines = append(lines, fmt.Sprintf("%s:%d: Cannot find module '%s'", file, line, name))
				wanted[name] = "" // Once is enough.
			}
		}
	}
	if lines == nil {
		return nil
	}
	return &spec.Failure{
		Gate: spec.GateInstall, Summary: "The app imports a package that package.json does not list.", Log: strings.Join(lines, "\n"),
	}
}

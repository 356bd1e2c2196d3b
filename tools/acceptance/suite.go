// Package acceptance keeps an app's checks, one ordinary Playwright test for each requirement, and runs them in its sandbox.
package acceptance

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/syntax"
	"github.com/eveable/eveable/sandbox/browser"
)

const (
	// Folder is where an app's checks are, beside its source.
	Folder = "tests/"

	helpersFile  = "helpers.mjs"
	specSuffix   = ".spec.mjs"
	maxCodeBytes = 20_000
	imports      = "import { expect, test } from \"./fixtures.mjs\";\nimport * as helpers from \"./helpers.mjs\";\n\n"
	helpersHead  = "import { expect } from \"./fixtures.mjs\";\n\n"
	skipping     = "test.skip(true, "
)

//go:embed harness runner
var embedded embed.FS

var harness = sync.OnceValue(func() spec.Tree {
	files, err := spec.TreeOf(embedded, "harness")
	if err == nil {
		files["accounts.mjs"], err = fs.ReadFile(browser.Scripts, "scripts/accounts.mjs")
	}
	if err != nil {
		panic(err) // The files are part of the binary.
	}
	return files
})

// What would let a check pass without the app's doing.
var forbidden = []struct {
	pattern *regexp.Regexp
	why     string
}{
	{regexp.MustCompile(`\.(route|routeFromHAR|setContent|addInitScript|addScriptTag)\(`), "a check may not stand in for the app"},
	{regexp.MustCompile(`\.catch\(|\}\s*catch\b`), "a check may not swallow a failure"},
	{regexp.MustCompile(`(?m)^\s*(await )?test[.(]|^\s*import\b`), "send only what goes inside the test, which is declared for you"},
	{regexp.MustCompile(`\.waitForTimeout\(`), "wait for what should appear with expect, not for a time"},
}

// Suite is the files of tests/, by their names there.
type Suite spec.Tree

// SuiteOf takes stored checks, which may be nil. It has today's harness, and only the checks of these requirements.
func SuiteOf(stored spec.Tree, requirements []spec.Requirement) Suite {
	suite := Suite(maps.Clone(harness()))
	suite[helpersFile] = []byte(helpersHead)
	if helpers, ok := stored[Folder+helpersFile]; ok {
		suite[helpersFile] = helpers
	}
	if renamed, ok := stored[Folder+renamedFile]; ok {
		suite[renamedFile] = renamed
	}
	for _, requirement := range requirements {
		if content := stored[Folder+fileOf(requirement)]; bytes.HasPrefix(content, []byte(opening(requirement))) {
			suite[fileOf(requirement)] = content
		}
	}
	return suite
}

// Tree is the suite as it lies in the app.
func (s Suite) Tree() spec.Tree {
	tree := spec.Tree{}
	for name, content := range s {
		tree[Folder+name] = content
	}
	return tree
}

func fileOf(requirement spec.Requirement) string { return strings.ToLower(requirement.ID) + specSuffix }

// opening ties a check to its requirement's very words.
func opening(requirement spec.Requirement) string {
	return imports + "test(" + model.JSON(requirement.ID+": "+requirement.Text) + ", async ({ page, signIn, reopen, picture }) => {\n"
}

// Body is the statements of a requirement's check, or nothing.
func (s Suite) Body(requirement spec.Requirement) string {
	return strings.TrimSuffix(strings.TrimPrefix(string(s[fileOf(requirement)]), opening(requirement)), "\n});\n")
}

// Excused reports whether a requirement has a reason in place of a check.
func (s Suite) Excused(requirement spec.Requirement) bool {
	return strings.HasPrefix(s.Body(requirement), "  "+skipping)
}

// Put sets a requirement's check. The error is worded for the model that wrote it.
func (s Suite) Put(requirement spec.Requirement, body string) error {
	file := opening(requirement) + body + "\n});\n"
	if err := vet(body, file); err != nil {
		return err
	} else if lost := lostAssertions(s[fileOf(requirement)], []byte(file)); lost != "" {
		return fmt.Errorf("it has %s: mend a check without weakening it", lost)
	}
	s.set(requirement, body)
	return nil
}

// Excuse records why no browser can check a requirement.
func (s Suite) Excuse(requirement spec.Requirement, reason string) {
	s.set(requirement, "  "+skipping+model.JSON(reason)+");")
}

func (s Suite) set(requirement spec.Requirement, body string) {
	body = strings.TrimRight(strings.TrimLeft(body, "\r\n"), " \r\n")
	// Indenting would change the text of a template that spans lines.
	if !strings.HasPrefix(body, " ") && !slices.ContainsFunc(strings.Split(body, "\n"), hasOpenTemplate) {
		body = "  " + strings.ReplaceAll(body, "\n", "\n  ")
	}
	s[fileOf(requirement)] = []byte(opening(requirement) + body + "\n});\n")
}

func hasOpenTemplate(line string) bool { return strings.Count(line, "`")%2 == 1 }

// Helpers is the functions that checks share.
func (s Suite) Helpers() string { return strings.TrimPrefix(string(s[helpersFile]), helpersHead) }

// PutHelpers replaces them.
func (s Suite) PutHelpers(source string) error {
	if err := vet(source, helpersHead+source); err != nil {
		return err
	} else if lost := lostAssertions(s[helpersFile], []byte(helpersHead+source)); lost != "" {
		return fmt.Errorf("they have %s: send every function, and weaken none", lost)
	}
	s[helpersFile] = []byte(helpersHead + strings.TrimSpace(source) + "\n")
	return nil
}

func vet(code, file string) error {
	if len(code) > maxCodeBytes {
		return fmt.Errorf("it is longer than %d bytes", maxCodeBytes)
	}
	for _, rule := range forbidden {
		if found := rule.pattern.FindString(code); found != "" {
			return fmt.Errorf("it has %q: %s", strings.TrimSpace(found), rule.why)
		}
	}
	if _, problem := syntax.Parse("check.mjs", []byte(file)); problem != nil {
		return errors.New("it is not valid JavaScript: " + problem.Reason)
	}
	return nil
}

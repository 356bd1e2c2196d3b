// Package guards refuses a repair that would quiet a check instead of passing it, in an app or in a repository.
package guards

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/nodeproject"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter/features/database"
	"github.com/eveable/eveable/tools/code"
)

// A repair may remove this much code freely, and beyond it no more than half of the files that it touches.
const freelyRemovedBytes = 400

var (
	silencers = []struct {
		pattern *regexp.Regexp
		name    string
	}{
		{regexp.MustCompile(`(?m)(?:\bas|[:<,])\s*any\s*(?:$|[;,)>=\[\]}|])|\bas\s+(?:never\b|unknown\s+as\b)`), "`any` or a forced cast"},
		{regexp.MustCompile(`\bdeclare\s+(?:module|const|var|let|function)\b`), "a declaration of something that does not exist"},
		{regexp.MustCompile(`suppressHydrationWarning`), "suppressHydrationWarning"},
		{regexp.MustCompile(`console\.\w+\s*=[^=]|\.on(?:error|unhandledrejection)\s*=[^=]|window\.addEventListener\(\s*["'](?:error|` +
			`unhandledrejection)`), "a handler that hides errors"},
		{regexp.MustCompile(`catch\s*(?:\([^)]*\))?\s*\{\s*\}|\.catch\(\s*\(\w*\)\s*=>\s*\{\s*\}\s*\)`), "an empty catch"},
		{regexp.MustCompile(`(?:eslint|oxlint)-disable|gitleaks:allow`), "a comment that switches a check off"},
		{regexp.MustCompile(`\b(?:it|test|describe)\.(?:skip|only|todo)\b`), "a skipped test"},
	}
	assertion     = regexp.MustCompile(`\b(?:it|test|expect|assert(?:\.\w+)?)\(`)
	untypedScript = regexp.MustCompile(`(?i)\.[cm]?jsx?$`)
	signInCheck   = regexp.MustCompile(`\b(?:requireUser|requireOwner|requireRole|requireVerifiedUser|getUser|getSession)\(`)
	routeExports  = []string{"default", "GET", "POST", "PUT", "PATCH", "DELETE"}
)

// Rules judge each change of a repair. broken is what is being repaired, and base what that was made from.
func Rules(base, broken spec.Tree) []code.Rule {
	return []code.Rule{addsNoSilencer, staysTyped(broken), keepsTests, keepsSheets, keepsRoutes(broken), keepsScripts(base)}
}

func staysTyped(broken spec.Tree) code.Rule {
	return func(change code.Change) error {
		if broken["tsconfig.json"] != nil && change.Before == nil && untypedScript.MatchString(change.Path) {
			return errors.New("a JavaScript file escapes the type check; write TypeScript")
		}
		return nil
	}
}

func keepsScripts(base spec.Tree) code.Rule {
	return func(change code.Change) error {
		if path.Base(change.Path) != nodeproject.Manifest {
			return nil
		}
		before, after := scriptsOf(change.Before), scriptsOf(change.After)
		for name, line := range scriptsOf(base[change.Path]) {
			if before[name] == line && after[name] != line {
				return errors.New("a repair does not alter the repository's scripts")
			}
		}
		return nil
	}
}

func scriptsOf(manifest []byte) map[string]string {
	var fields struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(code.Plain(manifest)), &fields) // a broken manifest has none
	return fields.Scripts
}

func addsNoSilencer(change code.Change) error {
	if !code.IsScript(change.Path) {
		return nil
	}
	for _, silencer := range silencers {
		if change.Adds(silencer.pattern) {
			return fmt.Errorf("it adds %s, which silences a check; correct the cause", silencer.name)
		}
	}
	return nil
}

func keepsSheets(change code.Change) error {
	if strings.HasPrefix(change.Path, database.SheetsFolder) && change.After == nil {
		return errors.New("a repair may not remove the owner's rows; make the table fit them")
	}
	return nil
}

func keepsTests(change code.Change) error {
	if code.IsTest(change.Path) && (change.After == nil || change.Removes(assertion)) {
		return errors.New("a repair may not remove a test or an assertion")
	}
	return nil
}

func keepsRoutes(broken spec.Tree) code.Rule {
	// Where two files claim one address, the repair is to delete one of them.
	claims := map[string]int{}
	for file := range broken {
		if route, isRoute := code.RouteOf(file); isRoute {
			claims[route]++
		}
	}
	return func(change code.Change) error {
		route, isRoute := code.RouteOf(change.Path)
		if _, existed := broken[change.Path]; !isRoute || !existed {
			return nil
		}
		if change.After == nil && claims[route] > 1 {
			claims[route]--
			return nil
		}
		dropsHandler := slices.ContainsFunc(code.DroppedExports(change), func(name string) bool { return slices.Contains(routeExports, name) })
		if change.After == nil || dropsHandler {
			return fmt.Errorf("a repair may not remove the route %s; make it work", route)
		}
		return nil
	}
}

// KeepSubstance judges a repair as a whole, since moving code between files is often the right one.
func KeepSubstance(broken spec.Tree) code.Review {
	return func(repaired spec.Tree) error {
		var before, after []byte
		var files []string
		for _, file := range repaired.Changed(broken) {
			if code.IsScript(file) {
				before, after, files = append(before, broken[file]...), append(after, repaired[file]...), append(files, file)
			}
		}
		if len(before)-len(after) > max(freelyRemovedBytes, len(before)/2) {
			return fmt.Errorf("this removes most of the code in %s; bring it back and make it work", strings.Join(files, ", "))
		}
		if signInCheck.Match(before) && !signInCheck.Match(after) {
			return errors.New("this removes the check of who is signed in; bring it back")
		}
		return nil
	}
}

package code

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/outside"
)

var checks = regexp.MustCompile(`(?i)^tests(/|$)`)

// IsCheck reports whether a file of a generated app is the tester's, which no writer or repair may change.
func IsCheck(name string) bool { return checks.MatchString(name) }

// forbidden is a rule's refusal. A model is told of its tools, and a person of theirs.
type forbidden struct{ path, forModel, forPerson string }

func (f forbidden) Error() string { return f.path + " is protected: " + f.forModel }

var protected = []struct {
	paths               *regexp.Regexp
	forModel, forPerson string
}{
	{
		regexp.MustCompile(`(^|/)package\.json$`), "change packages with add_package and remove_package; the scripts are fixed",
		"packages are vetted as they are added, so ask for one in the chat",
	},
	{
		checks, "tests/ holds the tester's checks of what the owner asked for, so a failing one is mended by changing the app",
		"tests/ holds the checks that the app does what you asked for, so change a requirement in the chat",
	},
	{regexp.MustCompile(`^api/`), "route handlers belong under app/api/", "route handlers belong under app/api/"},
	{
		regexp.MustCompile(`^drizzle/`), "migrations are generated from db/schema.ts and db/changes.ts, so change those",
		"migrations are written for you when you save db/schema.ts or db/changes.ts",
	},
	{
		regexp.MustCompile(`(^|/)([tj]sconfig[^/]*\.json|(next|postcss|babel)\.config\.\w+|\.(babel|postcss|swc|yarn)rc[^/]*|` +
			`\.pnpmfile\.cjs|next-env\.d\.ts|vercel\.(json|ts)|\.vercelignore)$`),
		"build and check settings are fixed, so solve this in the app's own code",
		"every version is built and checked with the same settings",
	},
}

var typeSuppression = regexp.MustCompile(`(?i)(//|/\*)[\s/*]*@ts-(nocheck|ignore|expect-error)`)

func keepProtected(change Change) error {
	for _, entry := range protected {
		if entry.paths.MatchString(strings.ToLower(change.Path)) {
			return forbidden{change.Path, entry.forModel, entry.forPerson}
		}
	}
	if starter.ChangesPlumbing(change.Path, change.Before, change.After) {
		return forbidden{
			change.Path, "it is the starter's plumbing for data and ownership; use a file of your own",
			"it is part of how the app runs and keeps its data, so put your code in another file",
		}
	}
	if change.Path == starter.OutsidePath {
		return checkDeclaration(change.After)
	}
	if Hidden(change.Path) {
		return forbidden{change.Path, "it is a lockfile or build output", "it is a lockfile or build output, which is written for you"}
	}
	return nil
}

func checkDeclaration(content []byte) error {
	if content == nil {
		return forbidden{starter.OutsidePath, "empty its lists instead", "empty its lists instead"}
	}
	_, err := outside.Parse(content)
	return err
}

func keepTypesChecked(change Change) error {
	if IsScript(change.Path) && change.Adds(typeSuppression) {
		return fmt.Errorf("%s would silence the type check with a @ts- comment; correct the types instead", change.Path)
	}
	return nil
}

// Adds reports whether the file matches pattern more often after the change than before.
func (c Change) Adds(pattern *regexp.Regexp) bool {
	return len(pattern.FindAllIndex(c.After, -1)) > len(pattern.FindAllIndex(c.Before, -1))
}

// Removes reports whether the file matches pattern less often after the change than before.
func (c Change) Removes(pattern *regexp.Regexp) bool {
	return Change{Before: c.After, After: c.Before}.Adds(pattern)
}

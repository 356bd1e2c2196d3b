package starter

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"golang.org/x/text/language"

	"github.com/eveable/eveable/internal/spec"
)

const (
	homePath  = "app/page.tsx"
	aboutPath = "app/about.json"
	iconPath  = "app/icon.svg"
)

var (
	rightToLeft = []string{"Arab", "Hebr", "Thaa", "Nkoo", "Adlm", "Syrc", "Rohg"}
	homePage    = regexp.MustCompile(`^(src/)?app/(\([^/]+\)/)*(\[\[\.\.\.\w+\]\]/)?page\.[jt]sx?$`)
	iconFill    = regexp.MustCompile(`#[0-9a-f]{6}`)
)

// NewApp is the project that code_writer begins with: the approved look, the UI kit, and features.
// Its page at "/" is still the starter's.
func NewApp(brief spec.Brief, features ...spec.Feature) (spec.Tree, error) {
	tree := Base()
	maps.Copy(tree, embeddedFolder("kit/shell"))
	maps.Copy(tree, kitCore())
	maps.Copy(tree, exportFiles(brief.Plan.Name))
	tree[aboutPath] = about(brief.Plan)
	tree[OutsidePath] = []byte("{\n  \"hosts\": [],\n  \"values\": []\n}\n")
	tree, err := WithDesign(tree, brief)
	if err != nil {
		return nil, err
	}
	if brief.Design != nil {
		tree[iconPath] = iconFill.ReplaceAllLiteral(tree[iconPath], []byte(brief.Design.DesignSpec.Palette.Primary))
		tree[layoutPath] = withShell(tree[layoutPath], brief.Design.DesignSpec)
	}
	tree, packages := WithKitParts(tree)
	for _, feature := range features {
		var needed []string
		tree, needed, err = WithFeature(tree, feature)
		if err != nil {
			return nil, err
		}
		packages = append(packages, needed...)
	}
	return WithManifest(tree, brief.Plan.Name, packages...), nil
}

// WithDesign copies tree, in the brief's theme and palette. The manifest may then lack the theme's fonts.
func WithDesign(tree spec.Tree, brief spec.Brief) (spec.Tree, error) {
	tree = maps.Clone(tree)
	if brief.Design == nil {
		return tree, nil
	}
	theme, known := ThemeNamed(brief.Design.DesignSpec.Style)
	if !known {
		return nil, fmt.Errorf("there is no theme %q", brief.Design.DesignSpec.Style)
	}
	css, err := theme.With(&brief.Design.DesignSpec.Look).CSS(brief.Design.DesignSpec.Palette, languageOf(brief.Plan).String())
	if err != nil {
		return nil, err
	}
	adoptPrimaryText(tree)
	tree[ThemePath] = css
	return tree, nil
}

// CheckHome fails an app that has nothing of its own at "/".
func CheckHome(tree spec.Tree) *spec.Failure {
	for _, name := range tree.Paths() {
		if homePage.MatchString(name) && isStarterPage(tree[name]) {
			return &spec.Failure{
				Gate:    spec.GateBrowser,
				Summary: "The starter page is still at /.",
				Log:     name + ":1: this is still the starter page; replace it with the app's first screen",
			}
		}
	}
	if !slices.ContainsFunc(tree.Paths(), homePage.MatchString) {
		return &spec.Failure{Gate: spec.GateBrowser, Summary: "There is no page at /.", Log: homePath + ":1: the app needs a page at /"}
	}
	return nil
}

func isStarterPage(content []byte) bool {
	// Taking the marker off does not make the page the app's own.
	heading := starterHeading.Find(baseTree()[homePath])
	return bytes.Contains(content, []byte(Marker)) || bytes.Contains(content, heading)
}

var starterHeading = regexp.MustCompile(`>[^<>]+</h1>`)

func about(plan spec.Plan) []byte {
	tag := languageOf(plan).String()
	return indentedJSON(map[string]string{"name": plan.Name, "description": plan.Objective, "language": tag, "direction": Direction(tag)})
}

// Direction is how a language, given as a BCP 47 tag, is written: "ltr" or "rtl".
func Direction(tag string) string {
	if script, _ := language.Make(tag).Script(); slices.Contains(rightToLeft, script.String()) {
		return "rtl"
	}
	return "ltr"
}

func languageOf(plan spec.Plan) language.Tag {
	if tag, err := language.Parse(plan.UserLanguage); err == nil && !tag.IsRoot() {
		return tag
	}
	return language.English
}

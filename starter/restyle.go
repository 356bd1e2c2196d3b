package starter

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

var (
	declaration = regexp.MustCompile(`(--[\w-]+|color-scheme)\s*:\s*([^;{}]+);`)
	fontImport  = regexp.MustCompile(`(?m)^@import "` + fontScope + `[^"]+";`)
	firstFamily = regexp.MustCompile(`^["']?([^"',]+?)(?: Variable)?["']?\s*(?:,|$)`)
	rootRule    = regexp.MustCompile(`:root\s*\{`)
)

// Style is all that goes into a project's theme file.
type Style struct {
	Theme    Theme
	Palette  spec.Palette
	Look     spec.Look
	Language string
}

func (s Style) sheet() ([]byte, error) { return s.Theme.With(&s.Look).CSS(s.Palette, s.Language) }

// declared has the first value of each property.
func declared(sheet []byte) map[string]string {
	values := map[string]string{}
	for _, found := range slices.Backward(declaration.FindAllSubmatch(sheet, -1)) {
		values[string(found[1])] = strings.TrimSpace(string(found[2]))
	}
	return values
}

// In gives the style as a project has it, with its whole look: its code may have been changed since the style was chosen.
// It reports false if the theme's file is gone, or no longer sets the theme.
func (s Style) In(tree spec.Tree) (Style, bool) {
	sheet, err := s.sheet()
	chosen, actual := declared(sheet), declared(tree[ThemePath])
	if err != nil || actual["--primary"] == "" || !rootRule.Match(tree[ThemePath]) {
		return s, false
	}
	for name, slot := range map[string]*string{
		"--primary": &s.Palette.Primary, "--secondary": &s.Palette.Secondary, "--accent": &s.Palette.Accent,
		"--background": &s.Palette.Background, "--foreground": &s.Palette.Foreground, "--muted": &s.Palette.Muted,
	} {
		if value, known := colour.Exact(actual[name]); known && actual[name] != chosen[name] {
			*slot = value.String()
		}
	}
	family := func(name, otherwise string) spec.Font {
		if found := firstFamily.FindStringSubmatch(actual[name]); found != nil && actual[name] != chosen[name] {
			return spec.Font(found[1])
		}
		return spec.Font(otherwise)
	}
	theme := s.Theme.With(&s.Look)
	s.Look = spec.Look{
		HeadingFont: family("--heading-font", theme.HeadingFont), BodyFont: family("--body-font", theme.BodyFont),
		Corners: CornersNear(cmp.Or(actual["--radius"], theme.radius)),
	}
	return s, true
}

// Restyle copies a tree that In found a style in, and changes in its theme file only what differs in another style.
// The rule shows the same change on a page that was built before it.
func Restyle(tree spec.Tree, from, to Style) (restyled spec.Tree, rule string, err error) {
	before, errBefore := from.sheet()
	after, err := to.sheet()
	if err := cmp.Or(errBefore, err); err != nil {
		return nil, "", err
	}
	restyled = maps.Clone(tree)
	recoloured := from.Palette != to.Palette
	if recoloured {
		adoptPrimaryText(restyled)
	}
	if icon := restyled[iconPath]; icon != nil && recoloured {
		restyled[iconPath] = regexp.MustCompile("(?i)"+from.Palette.Primary).ReplaceAllLiteral(icon, []byte(to.Palette.Primary))
	}
	sheet, old, wanted := restyled[ThemePath], declared(before), declared(after)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if old[name] != wanted[name] || recoloured && strings.HasPrefix(wanted[name], "#") && declared(sheet)[name] == "" {
			line := fmt.Sprintf("%s: %s;", name, wanted[name])
			sheet, rule = withDeclaration(sheet, name, line), rule+line
		}
	}
	restyled[ThemePath] = withImports(sheet, fontImport.FindAllString(string(before), -1), fontImport.FindAllString(string(after), -1))
	return restyled, ":root{" + rule + "}", nil
}

func withDeclaration(sheet []byte, name, line string) []byte {
	for _, at := range declaration.FindAllSubmatchIndex(sheet, -1) {
		if string(sheet[at[2]:at[3]]) == name {
			return slices.Concat(sheet[:at[0]], []byte(line), sheet[at[1]:])
		}
	}
	opened := rootRule.FindIndex(sheet)[1]
	return slices.Concat(sheet[:opened], []byte("\n  "+line), sheet[opened:])
}

func withImports(sheet []byte, before, after []string) []byte {
	sheet = bytes.TrimPrefix(sheet, []byte("\ufeff"))
	for _, line := range before {
		if !slices.Contains(after, line) {
			sheet = regexp.MustCompile(regexp.QuoteMeta(line)+`\r?\n?`).ReplaceAll(sheet, nil)
		}
	}
	for _, line := range slices.Backward(after) {
		if !slices.Contains(before, line) && !bytes.Contains(sheet, []byte(line)) {
			sheet = slices.Concat([]byte(line+"\n"), sheet)
		}
	}
	return sheet
}

package starter

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/eveable/eveable/internal/spec"
)

const fontScope = "@fontsource-variable/"

// The radius of a card and of a control.
var radii = map[spec.Corners][2]string{
	"square": {"0rem", "0rem"}, "slight": {"0.25rem", "0.25rem"}, "soft": {"0.75rem", "0.5rem"}, "round": {"1.25rem", "1.5rem"},
}

// With is the theme in a valid look, which may be nil.
func (t Theme) With(look *spec.Look) Theme {
	if look == nil {
		return t
	}
	t.HeadingFont, t.BodyFont = cmp.Or(string(look.HeadingFont), t.HeadingFont), cmp.Or(string(look.BodyFont), t.BodyFont)
	t.serif = IsSerif(t.HeadingFont)
	if radius, chosen := radii[look.Corners]; chosen {
		t.radius, t.controlRadius = radius[0], radius[1]
	}
	return t
}

// IsSerif reports whether one of the themes' fonts has serifs.
func IsSerif(family string) bool {
	return slices.ContainsFunc(themes, func(theme Theme) bool { return theme.serif && theme.HeadingFont == family })
}

// HasOwnFonts reports whether a language's script is set in fonts of its own, whichever the theme has.
func HasOwnFonts(lang string) bool {
	script, _ := language.Make(lang).Script()
	return script.String() == "Arab"
}

// FontFile is a family's name in packages and addresses.
func FontFile(family string) string { return strings.ReplaceAll(strings.ToLower(family), " ", "-") }

// FontsOf lists the toolchain's font packages that a project's theme imports.
func FontsOf(tree spec.Tree) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(Packages())), func(name string) bool {
		return !strings.HasPrefix(name, fontScope) || !bytes.Contains(tree[ThemePath], []byte(name+"/"))
	})
}

// Radius is that of a card, in CSS.
func Radius(corners spec.Corners) string { return radii[corners][0] }

// CornersNear names the corners that are most like a card's radius.
func CornersNear(radius string) spec.Corners {
	const pixelsPerRem = 16
	rems := func(length string) float64 {
		number, _ := strconv.ParseFloat(strings.TrimRight(length, "remxp"), 64) // What cannot be read counts as square.
		if strings.HasSuffix(length, "px") {
			return number / pixelsPerRem
		}
		return number
	}
	gap := func(corners spec.Corners) float64 { return math.Abs(rems(Radius(corners)) - rems(radius)) }
	return slices.MinFunc(spec.AllCorners, func(a, b spec.Corners) int { return cmp.Compare(gap(a), gap(b)) })
}

package brand

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

func TestADesignFollowsTheBrandUnlessTheOwnerSaysOtherwise(t *testing.T) {
	kit := &spec.Brand{Primary: "#aa2200", Background: "#101820", HeadingFont: "Oswald"}
	for _, given := range []struct {
		request, note  string
		colours, fonts bool
	}{
		{"Mr Brown's shop for olives and salmon", "Add our hours", true, true},
		{"A bakery, in our brand colours and fonts", "", true, true},
		{"A bakery, in forest green", "", false, true},
		{"A bakery", "More teal", false, true},
		{"A bakery", "Use a serif font", true, false},
	} {
		design := spec.DesignSpec{Palette: spec.Palette{Primary: "#000001", Accent: "#000002", Foreground: "#111111"}}
		Hold(spec.Brief{Request: given.request, Notes: []string{given.note}, Brand: kit}, &design)
		assert.Equal(t, given.colours, design.Palette.Primary == kit.Primary, given)
		assert.Equal(t, given.fonts, design.Look.HeadingFont == "Oswald" && design.Typography.Heading == "Oswald", given)
		assert.Equal(t, "#000002", design.Palette.Accent)
		if given.colours {
			assert.Greater(t, colour.Hex(design.Palette.Foreground).Contrast(colour.Hex(kit.Background)), 7.0)
		}
	}
}

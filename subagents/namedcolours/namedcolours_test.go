package namedcolours

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
)

var proposed = spec.Palette{
	Primary: "#a31632", Secondary: "#16294d", Accent: "#c9a24a", Background: "#fdfaf6", Foreground: "#1f1a1a", Muted: "#f5eeee",
}

func TestAModelsIdeaOfANamedColourBecomesThatColour(t *testing.T) {
	for words, change := range map[string]func(*spec.Palette){
		"A bakery in CRIMSON.":           func(p *spec.Palette) { p.Primary = "#dc143c" },
		"Navy blue and gold, on white":   func(p *spec.Palette) { p.Secondary, p.Accent, p.Background = "#000080", "#ffd700", "#ffffff" },
		"Midnight-blue":                  func(p *spec.Palette) { p.Secondary = "#191970" },
		"Unsere Farbe ist #B01030":       func(p *spec.Palette) { p.Primary = "#b01030" },
		"#a13, please":                   func(p *spec.Palette) { p.Primary = "#aa1133" },
		"Not gold, but crimson":          func(p *spec.Palette) { p.Primary = "#dc143c" },
		"Red and brown":                  func(*spec.Palette) {},
		"A dark crimson on off-white":    func(*spec.Palette) {},
		"We sell lime tarts. No crimson": func(*spec.Palette) {},
	} {
		got, want := proposed, proposed
		change(&want)
		require.NoError(t, In(words, spec.Palette{}).Hold(&got), words)
		assert.Equal(t, want, got, words)
	}
}

func TestAChangeTouchesOnlyWhatTheModelChanged(t *testing.T) {
	got := proposed
	require.NoError(t, In("Add a Gold plan", proposed).Hold(&got))
	assert.Equal(t, proposed, got)

	crimson := proposed
	crimson.Primary = "#dc143c"
	require.NoError(t, In("Make the crimson darker", crimson).Hold(&got))
	assert.Equal(t, proposed, got)
}

func TestAPaletteThatIgnoresANamedColourGoesBackOnce(t *testing.T) {
	got, wishes := proposed, In("Our colour is teal.", spec.Palette{})
	assert.Equal(t, map[string]string{"teal": "#008080"}, wishes.Values())
	require.ErrorContains(t, wishes.Hold(&got), `"teal" is #008080`)
	assert.NoError(t, wishes.Hold(&got))
}

func TestANameThatCSSGivesToAnotherColourIsLeftToTheModel(t *testing.T) {
	assert.Empty(t, In("In plum purple and chocolate", spec.Palette{}).Values())
}

func TestACodeBesideANameIsThatNamesValue(t *testing.T) {
	for _, words := range []string{"In forest green (#1f6f43).", "#1F6F43 (forest green)", "Forest green: #1f6f43"} {
		assert.Equal(t, map[string]string{"#1f6f43": "#1f6f43"}, In(words, spec.Palette{}).Values(), words)
	}
	assert.Len(t, In("Crimson, #1f6f43 and gold", spec.Palette{}).Values(), 3)
}

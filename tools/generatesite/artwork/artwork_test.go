package artwork

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

func TestEveryMotifGivesSoundSVGInEveryFrame(t *testing.T) {
	const maxBytes = 120 << 10
	require.Len(t, painters, len(spec.SiteMotifs)+1, "the motifs and the map")
	for motif := range spec.SiteMotifs {
		require.Contains(t, painters, motif)
	}
	for motif := range painters {
		for variant, frame := range []Frame{Square, Landscape, Cover, Wide, Landscape, Landscape} {
			request := Request{
				Motif: motif, Palette: starter.Themes()[variant].Palette, Frame: frame, Variant: variant,
				Solo: frame == Landscape, Mirrored: true,
			}
			picture := Draw(request)
			require.NoError(t, xml.Unmarshal(picture, new(struct{})), request)
			for _, mistake := range []string{"%!", "NaN", "Inf"} {
				require.False(t, bytes.Contains(picture, []byte(mistake)), "%s in %v", mistake, request)
			}
			assert.Less(t, len(picture), maxBytes, request)
			assert.True(t, bytes.Equal(picture, Draw(request)), request)
		}
	}
}

func TestTheSocialCardHasTheSizeThatPreviewsAskFor(t *testing.T) {
	file, err := SocialCard(starter.Themes()[0].Palette)
	require.NoError(t, err)
	card, err := png.Decode(bytes.NewReader(file))
	require.NoError(t, err)
	assert.Equal(t, "(1200,630)", card.Bounds().Max.String())
	assert.NotEqual(t, card.At(0, 0), card.At(960, 600))
}

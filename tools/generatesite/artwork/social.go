package artwork

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

// The size that link previews ask for.
const (
	socialWidth  = 1200
	socialHeight = 630
)

// SocialCard is a PNG of rings in the palette, since link previews cannot show SVG.
func SocialCard(palette spec.Palette) ([]byte, error) {
	const ringWidth, edgeShades = 150.0, 8
	k := inksFor(palette, 0)
	rings := []colour.RGB{k.accent, k.light, k.secondary, k.primary.Mix(k.secondary, 0.45), k.primary, k.primary}
	var shades color.Palette
	for ring := range len(rings) - 1 {
		for shade := range edgeShades {
			r, g, b := rings[ring].Mix(rings[ring+1], float64(shade)/edgeShades).Bytes()
			shades = append(shades, color.RGBA{R: r, G: g, B: b, A: math.MaxUint8})
		}
	}
	card := image.NewPaletted(image.Rect(0, 0, socialWidth, socialHeight), shades)
	for i := range card.Pix {
		x, y := float64(i%socialWidth-socialWidth*4/5), float64(i/socialWidth-socialHeight)
		distance := math.Sqrt(x*x + y*y)
		ring := math.Floor(distance / ringWidth)
		// The last pixel of a ring fades into the next.
		fade := max(0, distance-(ring+1)*ringWidth+1)
		card.Pix[i] = uint8(min(int((ring+fade)*edgeShades), len(shades)-1))
	}
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	err := encoder.Encode(&file, card)
	return file.Bytes(), err
}

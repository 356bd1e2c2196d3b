// Package namedcolours holds a model's palette to the colours that the owner named. The model decides whether a word
// is a wish and where the colour goes. Its value is not the model's to choose.
package namedcolours

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

const (
	maxColours = 12
	// How far a model's colour may be from a named one and still be its idea of it.
	maxHueGap, maxDistance = 20, 110
	// Near-greys have no hue to compare.
	minChroma, maxGreyDistance = 24, 40
	// The words that qualify a colour are no further back than this many bytes.
	reach = 80
)

var (
	// The colour is ruled out, or is only where a description starts.
	notItself = regexp.MustCompile(`\b(?:(?:no|not|never|don['’]?t|avoid|without|hate|less|instead of|rather than|anything but)\b[^,.;!\n]*` +
		`|(?:dark|darker|deep|light|lighter|pale|soft|muted|dusty|pastel|bright|neon|warm|off|near|almost)[ -])$`)
	aboutColours = regexp.MustCompile(`(?i)\b(?:colou?r|palette|accent|background)`)
)

// Wishes are the exact colours in one message.
type Wishes struct {
	named  []colour.Mention
	before spec.Palette
	// remind says that a palette without them is worth sending back, which it is once.
	remind bool
}

// In reads the owner's newest words. A colour that the palette so far has is no wish: "make the crimson darker".
func In(words string, before spec.Palette) *Wishes {
	w := &Wishes{before: before, remind: aboutColours.MatchString(words)}
	mentions := colour.Mentions(words)
	for i, found := range mentions {
		if i > 0 && defines(mentions[i-1], found, found) || i+1 < len(mentions) && defines(found, mentions[i+1], found) {
			continue
		}
		isKnown := has(&before, found.Value) || slices.ContainsFunc(w.named, func(m colour.Mention) bool { return m.Value == found.Value })
		if !isKnown && len(w.named) < maxColours && !notItself.MatchString(found.Before[max(0, len(found.Before)-reach):]) {
			w.named = append(w.named, found)
		}
	}
	return w
}

// defines reports whether two mentions in a row are one colour, as in "forest green (#1f6f43)", of which word is only the name.
func defines(first, second, word colour.Mention) bool {
	isCode := func(m colour.Mention) bool { return strings.HasPrefix(m.Name, "#") }
	between := second.Before[len(first.Before)+len(first.Name):]
	return !isCode(word) && isCode(first) != isCode(second) && strings.Trim(between, " (:=") == ""
}

// Values gives each word's colour, for the prompt.
func (w *Wishes) Values() map[string]string {
	values := map[string]string{}
	for _, named := range w.named {
		values[named.Name] = named.Value.String()
	}
	return values
}

// Hold replaces the model's version of each named colour with the colour itself. Its error is for the model.
func (w *Wishes) Hold(palette *spec.Palette) error {
	var missing []string
	for _, named := range w.named {
		if has(palette, named.Value) {
			continue
		}
		if slot := w.meantFor(palette, named.Value); slot != nil {
			*slot = named.Value.String()
		} else {
			missing = append(missing, fmt.Sprintf("%q is %s", named.Name, named.Value))
		}
	}
	if missing == nil || !w.remind {
		return nil
	}
	w.remind = false
	return fmt.Errorf("the palette lacks a colour that the owner named: %s. Use that very value, "+
		"or keep the palette if the owner did not mean it for the design", strings.Join(missing, ", "))
}

// meantFor is the first of the newly chosen colours that is like want.
func (w *Wishes) meantFor(palette *spec.Palette, want colour.RGB) *string {
	earlier := slots(&w.before)
	for i, slot := range slots(palette) {
		value, valid := colour.Exact(*slot)
		isNamed := slices.ContainsFunc(w.named, func(m colour.Mention) bool { return m.Value == value })
		if valid && !isNamed && !strings.EqualFold(*slot, *earlier[i]) && alike(value, want) {
			return slot
		}
	}
	return nil
}

func slots(p *spec.Palette) []*string {
	return []*string{&p.Primary, &p.Accent, &p.Background, &p.Secondary, &p.Foreground}
}

func has(palette *spec.Palette, value colour.RGB) bool {
	return slices.ContainsFunc(slots(palette), func(slot *string) bool { return strings.EqualFold(*slot, value.String()) })
}

func alike(a, b colour.RGB) bool {
	hueA, chromaA, atA := measure(a)
	hueB, chromaB, atB := measure(b)
	distance := math.Hypot(math.Hypot(atA[0]-atB[0], atA[1]-atB[1]), atA[2]-atB[2])
	if min(chromaA, chromaB) < minChroma {
		return distance <= maxGreyDistance
	}
	return distance <= maxDistance && math.Abs(math.Remainder(hueA-hueB, 360)) <= maxHueGap
}

func measure(c colour.RGB) (hue, chroma float64, channels [3]float64) {
	red, green, blue := c.Bytes()
	r, g, b := float64(red), float64(green), float64(blue)
	return math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b) * 180 / math.Pi, max(r, g, b) - min(r, g, b), [3]float64{r, g, b}
}

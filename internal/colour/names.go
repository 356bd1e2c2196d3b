package colour

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/colornames"
)

// Families is a pattern of words that in everyday speech name a whole family, so none stands for one value. CSS's "brown" is a red.
const Families = `red|orange|yellow|green|blue|purple|pink|brown|grey|gray`

var (
	hexCode  = regexp.MustCompile(`^#(?:[0-9a-f]{3}){1,2}$`)
	compound = regexp.MustCompile(`^(.*?)(` + Families + `)$`)
	// "Dark green" describes a green, where "darkgreen" is the CSS name.
	qualifier = regexp.MustCompile(`^(?:dark|light|medium|pale|deep)`)

	names = sync.OnceValue(func() map[string]RGB {
		all := map[string]RGB{"rebeccapurple": 0x663399, "rebecca purple": 0x663399, "navy blue": 0x000080}
		for name, value := range colornames.Map {
			parts := compound.FindStringSubmatch(name)
			// People mean dark colours by these two, which CSS gives to a pale lilac and an orange.
			if parts != nil && parts[1] == "" || name == "plum" || name == "chocolate" {
				continue
			}
			all[name] = RGB(value.R)<<16 | RGB(value.G)<<8 | RGB(value.B)
			if parts != nil && !qualifier.MatchString(name) {
				all[parts[1]+" "+parts[2]] = all[name]
			}
		}
		return all
	})
	mention = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`#(?:[0-9a-f]{3}){1,2}\b|\b(?:` + strings.ReplaceAll(strings.Join(Names(), "|"), " ", `[ -]+`) + `)\b`)
	})
	gap = regexp.MustCompile(`[ -]+`)
)

// Names lists the names that Exact knows, longest first.
func Names() []string {
	return slices.SortedFunc(maps.Keys(names()), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
}

// Exact reads a hex code, or a CSS colour name that means one colour, as people type them.
func Exact(text string) (RGB, bool) {
	text = gap.ReplaceAllString(strings.ToLower(strings.TrimSpace(text)), " ")
	if !hexCode.MatchString(text) {
		value, known := names()[text]
		return value, known
	}
	if len(text) == len("#rgb") {
		text = string([]byte{'#', text[1], text[1], text[2], text[2], text[3], text[3]})
	}
	return Hex(text), true
}

// Mention is a word that can mean an exact colour. Whether it does, as "salmon" may not, is for the reader to say.
type Mention struct {
	Name  string
	Value RGB
	// Before is the text up to it, in lower case.
	Before string
}

// Mentions finds them in order.
func Mentions(text string) (found []Mention) {
	text = strings.ToLower(text)
	for _, at := range mention().FindAllStringIndex(text, -1) {
		value, _ := Exact(text[at[0]:at[1]])
		found = append(found, Mention{Name: text[at[0]:at[1]], Value: value, Before: text[:at[0]]})
	}
	return found
}

package offline

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/starter"
)

const (
	roleBackground = "background"
	roleAccent     = "accent"
	roleText       = "text"
	rolePrimary    = "primary"

	colourRoles = `(background|accent|highlight|text|button|primary|main|link)s?`
)

var (
	// lookGlue may stand around a wish for the look.
	lookGlue = wordSet(`a an the it make use try go switch change set turn to for of with on and or but in as more much too not no don't do
		less instead rather than avoid without remove replace swap from site website page whole everything be should want prefer colour colours
		color colors palette scheme theme mode style look feel vibe tones shades`)
	// Qualities that every site has, or that no rule can act on.
	qualities = wordSet(`responsive modern clean polished professional fast accessible mobile mobile-friendly friendly simple beautiful nice
		calm calming cosy cozy welcoming fresh sleek stylish trustworthy inviting airy vibrant energetic cute pretty classy premium warm bold
		heavy`)
	moods = map[string]string{
		"minimal": "studio", "minimalist": "studio", "playful": "playful", "elegant": "ceremony", "romantic": "ceremony",
		"luxury": "supper", "luxurious": "supper", "editorial": "counsel", "formal": "counsel", "rustic": "garden",
	}
	shades = wordSet(`dark darker moody light lighter deep pale soft pastel muted background accent accents highlight highlights text button
		buttons primary main link links`)

	// styleWords are all that a wish for the look can be made of, besides lookGlue.
	styleWords = sync.OnceValue(func() map[string]bool {
		set := wordSet(strings.Join(slices.Concat(slices.Collect(maps.Keys(moods)), slices.Collect(maps.Keys(shades))), " "))
		maps.Copy(set, qualities)
		for _, name := range colourNames() {
			maps.Copy(set, wordSet(name+" "+name+"s "+name+"-heavy"))
		}
		for _, theme := range starter.Themes() {
			set[theme.Name] = true
		}
		return set
	})
	colourMention = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\b` + colourRoles +
			`(?: colou?r)?(?: (?:should|to|be|in))*:? )?(?:\b(dark|deep|light|pale|soft|pastel|muted) )?` +
			`(` + hexColour.String() + `|\b(?:` + strings.Join(colourNames(), "|") +
			`))s?\b(?: (?:green|blue|pink|red|yellow|purple|brown|grey|gray|orange)\b)?(?:(?: (?:for|as)(?: the| an?)?)? ` + colourRoles + `\b)?`)
	})

	hexColour = regexp.MustCompile(`#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{3})\b`)
	// A negation reaches to the next comma or change of mind, or through a list that ends in "or".
	// The verb of "don't use" is no change of mind.
	negation = regexp.MustCompile(`\b(?:(?:not|never|don['’]?t)(?: (?:want (?:you )?to )?(?:use|make|go|keep|try)(?: ` +
		`with)?)?|no|avoid|without|nothing|hate|less|instead of|rather than|anything but|too|remove|drop|get rid of)\b` +
		`(?:(?: [\pL-]+,)+ [\pL-]+,? or [\pL-]+|.*?(?:[,;]| but | (?:and )?(?:use|make|go|keep|try|with|more) |$))` +
		`|\b(?:from|(?:change|replace|swap)(?: the)?) [\pL ]+? (?:to|with|for) `)
	keepsRole = regexp.MustCompile(`^(?:change|replace|swap).*\b` + colourRoles)
)

// colourNames are the planner's own and those of CSS, longest first.
func colourNames() []string {
	names := slices.AppendSeq(colour.Names(), maps.Keys(colours()))
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(names)
}

// tint is a colour that the user asked for.
type tint struct {
	name, role string
	value      colour.RGB
}

// look is the user's wishes for colour and manner.
type look struct {
	wanted, avoided []tint
	dark, light     bool
	// given is all that the owner has written. A colour that it names exactly is never adjusted.
	given string
	theme string // asked for by name
	mood  string // the theme that an adjective suggests
}

func (l *look) count() int {
	total := len(l.wanted) + len(l.avoided)
	for _, set := range []bool{l.dark, l.light, l.theme != "", l.mood != ""} {
		if set {
			total++
		}
	}
	return total
}

// read adds a sentence's wishes if it can act on every word that is not idle, and reports whether it did.
func (l *look) read(sentence string, idle ...map[string]bool) bool {
	var refused []string
	sentence = strings.ToLower(sentence)
	wanted := negation.ReplaceAllStringFunc(sentence, func(span string) string {
		if keepsRole.MatchString(span) { // "change the background to" refuses nothing
			return span
		}
		refused = append(refused, span)
		return ", "
	})
	avoided, refusedRest := tints(strings.Join(refused, ", "))
	found, rest := tints(wanted)
	next := *l
	next.wanted, next.avoided = slices.Concat(l.wanted, found), slices.Concat(l.avoided, avoided)
	for i, word := range words(rest + " " + refusedRest) {
		_, isTheme := starter.ThemeNamed(word)
		// "A darker green" says nothing of the page.
		isTone := word == "dark" || word == "light" || word == "moody" || (word == "darker" || word == "lighter") && found == nil
		switch isWanted := i < len(words(rest)); {
		case isTone:
			next.dark = isWanted != strings.HasPrefix(word, "light")
			next.light = !next.dark
		case isWanted && isTheme && strings.Contains(sentence, "theme"):
			next.theme = word
		case isWanted && moods[word] != "":
			next.mood = cmp.Or(next.mood, moods[word])
		case !allIn(word, append(idle, lookGlue)...):
			return false
		}
	}
	*l = next
	return true
}

// NamesColour reports whether words may want or rule out a colour.
func NamesColour(words string) bool { return colourMention().MatchString(strings.ToLower(words)) }

func namedTint(name string) tint { return tint{name: name, value: colour.Hex(colours()[name])} }

// tints finds the colours in lower-case text, and returns the text without them.
func tints(text string) (found []tint, rest string) {
	start := 0
	for _, at := range colourMention().FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[max(0, at[2*n]):max(0, at[2*n+1])] }
		if group(1) != "" && group(4) != "" { // In "background blue text white", the colour could be either's.
			continue
		}
		t := tint{name: strings.TrimSpace(group(2) + " " + group(3)), value: shade(group(3), group(2))}
		switch role := cmp.Or(group(4), group(1)); role {
		case roleBackground, roleText, roleAccent, "":
			t.role = role
		case "highlight":
			t.role = roleAccent
		default:
			t.role = rolePrimary
		}
		found, rest, start = append(found, t), rest+text[start:at[0]]+",", at[1]
	}
	return found, rest + text[start:]
}

func shade(name, modifier string) colour.RGB {
	value, isExact := colour.Exact(name)
	if !isExact {
		value = namedTint(name).value
	}
	switch modifier {
	case "dark", "deep":
		return value.Mix(colour.Black, 0.3)
	case "light", "pale", "pastel":
		return value.Mix(colour.White, 0.5)
	case "soft", "muted":
		return value.Mix(0xb0b0b0, 0.3)
	}
	return value
}

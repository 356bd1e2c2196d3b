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

const colourRoles = `(background|accent|highlight|button|primary|main|link)s?`

var (
	// lookGlue may stand around a wish for the look.
	lookGlue = wordSet(`a an the it make use try go switch change set turn to for of with on and in as more be should want prefer site
		website page whole everything colour colours color colors palette scheme theme mode style look feel vibe tones shades`)
	// Qualities that every site has, or that no rule can act on.
	qualities = wordSet(`responsive modern clean polished professional fast accessible mobile-friendly friendly simple beautiful nice
		calm calming cosy cozy welcoming fresh sleek stylish trustworthy inviting airy vibrant energetic cute pretty classy premium warm bold
		heavy`)
	moods = map[string]string{
		"minimal": "studio", "minimalist": "studio", "playful": "playful", "elegant": "ceremony", "romantic": "ceremony",
		"luxury": "supper", "luxurious": "supper", "editorial": "counsel", "formal": "counsel", "rustic": "garden",
	}

	// styleWords are all that a wish for the look can be made of, besides lookGlue.
	styleWords = sync.OnceValue(func() map[string]bool {
		set := wordSet(strings.Join(slices.AppendSeq(colourNames(), maps.Keys(moods)), " ") + " dark darker light lighter")
		maps.Copy(set, qualities)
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
	notBeige  = regexp.MustCompile(`\b(?:not?|less) beige(?:-heavy)?`)
	notDark   = regexp.MustCompile(`\b(?:not|don['’]?t|too)(?: make it| too)? dark\b`)
	insteadOf = regexp.MustCompile(` instead(?: of \pL+)?$`)
	// In "change the green to blue", which part is meant depends on what the owner sees as green.
	pointsAtColour = regexp.MustCompile(`(?:the|, to|, for) $`)
)

// colourNames are the planner's own and those of CSS, longest first.
func colourNames() []string {
	names := slices.AppendSeq(colour.Names(), maps.Keys(colours()))
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(names)
}

// tint is a colour that the user asked for.
type tint struct {
	role  string
	value colour.RGB
}

// look is the user's wishes for colour and manner.
type look struct {
	wanted                []tint
	dark, light, notBeige bool
	// given is all that the owner has written. A colour that it names exactly is never adjusted.
	given string
	theme string // asked for by name
	mood  string // the theme that an adjective suggests
}

// read adds a phrase's wishes if it can act on every word that is not idle, and reports whether it did.
func (l *look) read(phrase string, idle ...map[string]bool) bool {
	next, text := *l, insteadOf.ReplaceAllString(notDark.ReplaceAllString(strings.ToLower(phrase), "light"), "")
	next.notBeige = take(&text, notBeige) != nil || l.notBeige
	found, rest := tints(text)
	next.wanted = slices.Concat(l.wanted, found)
	for _, word := range words(rest) {
		switch _, isTheme := starter.ThemeNamed(word); {
		// "A darker green" says nothing of the page.
		case word == "dark" || word == "light" || (word == "darker" || word == "lighter") && found == nil:
			next.dark, next.light = word[0] == 'd', word[0] == 'l'
		case isTheme && strings.Contains(text, "theme"):
			next.theme = word
		case moods[word] != "":
			next.mood = cmp.Or(next.mood, moods[word])
		case !allIn(word, append(idle, lookGlue)...):
			return false
		}
	}
	*l = next
	return true
}

// NamesColour reports whether words want or rule out any colour. It errs towards yes.
func NamesColour(words string) bool { return colourMention().MatchString(strings.ToLower(words)) }

// tints finds the colours in lower-case text, and returns the text without them.
func tints(text string) (found []tint, rest string) {
	start := 0
	for _, at := range colourMention().FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[max(0, at[2*n]):max(0, at[2*n+1])] }
		// In "background blue buttons white", the colour could be either's.
		role := group(1) + group(4)
		if role != "" && (group(1) == "" || group(4) == "") || role == "" && !pointsAtColour.MatchString(rest+text[start:at[0]]) {
			found = append(found, tint{role, shade(group(3), group(2))})
			rest, start = rest+text[start:at[0]]+",", at[1]
		}
	}
	return found, rest + text[start:]
}

func shade(name, modifier string) colour.RGB {
	value, isExact := colour.Exact(name)
	if !isExact {
		value = colour.Hex(colours()[name])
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

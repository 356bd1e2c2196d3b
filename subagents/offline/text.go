package offline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Spans that must come out exactly as written, and must not be read as instructions, are each replaced by one
// private-use character. Its block says what kind of span it stands for.
const (
	quoteBlock = 0xF0000
	priceBlock = 0xF8000
	otherBlock = 0x100000

	priceRange = `\x{F8000}-\x{FFFFD}`
	maskRange  = `\x{F0000}-\x{10F000}\x{10F002}`
	quoteMask  = `[\x{F0000}-\x{F7FFF}]`
	priceMask  = `[` + priceRange + `]`
	otherMask  = `[\x{100000}-\x{107FFF}]`
	// nameMark stands where the business was named, innerDot for a dot that ends no sentence.
	nameMark = "\U0010F000"
	innerDot = "\U0010F001"
	// kindMark stands where the business was described, and gap where anything else was taken out.
	kindMark = "\U0010F002"
	gap      = "; "
)

const (
	amount   = `\d+(?:[,.]\d+)*k?`
	currency = `(?:(?:US|CA|AU|NZ|A|C|R)?\$|[£€¥₹₩₦₱]|\b(?:USD|EUR|GBP|CHF|AED|Rs|kr) ?)`
	period   = `(?: ?/ ?\pL+| (?:per \pL+|an? (?:month|year|week|day|night|hour|session|class|head|person|lesson|visit)|each|pp|monthly)\b)?`
)

var (
	quoted = regexp.MustCompile(`"([^"]+)"|“([^”]+)”|«([^»]+)»|` + "`([^`]+)`")
	// An apostrophe inside a word neither opens nor closes a quotation.
	singleQuoted = regexp.MustCompile(`(^|[\s(:])['‘]((?:[^'‘’\n]|\pL['’]\pL)+)['’]($|[\s.,;:!?)])`)
	price        = regexp.MustCompile(`(?:\b[Ff]rom )?(?:` + currency + amount + `(?: ?[-–] ?` + currency + `?` + amount + `)?\+?|\b` +
		amount + ` ?(?:[€£]|(?:euros?|dollars|pounds|bucks|USD|EUR|GBP|CHF|kr)\b)|\b\d\dp\b)` + period)
	abbreviation = regexp.MustCompile(`\b(?:Dr|Mr|Mrs|Ms|Prof|Mt|[Ee]st|e\.g|i\.e|approx|[A-Z])\. ` +
		`|\b(?:St|Co|Inc|Ltd|Ave|Rd|Bros|[ap]\.m)\.(?:,| [a-z(–-])|(?:^|[a-z,] )St\. `)
	bullet      = regexp.MustCompile(`^\s*(?:[-*•–]|\d{1,2}[.)])\s+`)
	sentenceEnd = regexp.MustCompile(`[.!?]+(?:\s+|$)`)
	leader      = regexp.MustCompile(`\.{4,}|…+|(?: \.){3,}`)
	divider     = regexp.MustCompile(` [·•|] `)
	semicolon   = regexp.MustCompile(`;`)
	wordPattern = regexp.MustCompile(`[\pL\pN]+(?:['&-][\pL\pN]+)*`)
	marks       = regexp.MustCompile(`\pM`)
	isQuote     = regexp.MustCompile(quoteMask)
	isPrice     = regexp.MustCompile(priceMask)
	fixedPair   = regexp.MustCompile(`(?i)\b(before and after|bed and breakfast|terms and conditions|fish and chips?|questions and answers|` +
		`mac and cheese|gin and tonic|rock and roll|black and white|health and safety|mergers and acquisitions|strength and conditioning)\b`)
)

// fillerWords say nothing by themselves.
var fillerWords = wordSet(`a an the it it's its i i'd we we'd me my our you can could would should please make use go want like be is are to
	for of in on with and or so too very more much all also just site website page this that let's ok okay yes thanks great now again`)

// masks remembers the spans of one message.
type masks struct{ spans []string }

func (m *masks) hide(block rune, span string) string {
	m.spans = append(m.spans, m.restore(span))
	return string(block + rune(len(m.spans)-1))
}

// mask hides quotations, addresses on the internet and prices.
func (m *masks) mask(text string) string {
	text = quoted.ReplaceAllStringFunc(text, func(span string) string {
		return m.hide(quoteBlock, strings.TrimSpace(strings.Join(quoted.FindStringSubmatch(span)[1:], "")))
	})
	text = singleQuoted.ReplaceAllStringFunc(text, func(span string) string {
		parts := singleQuoted.FindStringSubmatch(span)
		return parts[1] + m.hide(quoteBlock, strings.TrimSpace(parts[2])) + parts[3]
	})
	text = onlineAddress.ReplaceAllStringFunc(text, func(span string) string { return m.hide(otherBlock, span) })
	text = price.ReplaceAllStringFunc(text, func(span string) string { return m.hide(priceBlock, span) })
	text = abbreviation.ReplaceAllStringFunc(text, func(span string) string { return strings.ReplaceAll(span, ".", innerDot) })
	return strings.ReplaceAll(text, "**", "")
}

// restore is masked text as the user wrote it, without the quotation marks.
func (m *masks) restore(text string) string {
	var restored strings.Builder
	for _, r := range text {
		switch index := int(r % (priceBlock - quoteBlock)); {
		case string(r) == innerDot:
			restored.WriteByte('.')
		case isMask(r):
			restored.WriteString(m.spans[index])
		case r < quoteBlock:
			restored.WriteRune(r)
		}
	}
	return strings.TrimSpace(restored.String())
}

// quote is masked text with its quotation marks.
func (m *masks) quote(text string) string {
	return m.restore(isQuote.ReplaceAllString(text, `"$0"`))
}

func isMask(r rune) bool { return r >= quoteBlock && r < []rune(nameMark)[0] }

// tidy drops what no page can show and what would pass for a mask.
func tidy(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", " ", "\u00a0", " ").Replace(strings.ToValidUTF8(text, ""))
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r >= quoteBlock || r == '\uFEFF' || unicode.IsControl(r) && r != '\n' {
			return -1
		}
		return r
	}, text))
}

// sentences splits masked text. The lines of a list join the line that introduces them, parted by semicolons.
func sentences(text string) []string {
	var all []string
	inList := false
	for line := range strings.Lines(leader.ReplaceAllString(text, " ")) {
		bulleted := bullet.MatchString(line)
		line = strings.Join(strings.Fields(strings.TrimLeft(bullet.ReplaceAllString(line, ""), "# ")), " ")
		line = divider.ReplaceAllString(line, gap)
		if inList && line != "" && (bulleted || !strings.Contains(line, ": ") && !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, ".")) {
			all[len(all)-1] += " " + strings.TrimRight(line, ".,;") + ";"
			continue
		}
		parts := slices.DeleteFunc(sentenceEnd.Split(line, -1), func(part string) bool { return trim(part) == "" })
		all = append(all, parts...)
		inList = len(parts) > 0 && strings.HasSuffix(parts[len(parts)-1], ":")
	}
	return all
}

// breaksOutside finds a pattern, except inside brackets and fixed pairs such as "fish and chips".
func breaksOutside(text string, separator *regexp.Regexp) [][]int {
	pairs := fixedPair.FindAllStringIndex(text, -1)
	scanned, depth := 0, 0
	return slices.DeleteFunc(separator.FindAllStringSubmatchIndex(text, -1), func(at []int) bool {
		depth = max(0, depth+strings.Count(text[scanned:at[0]], "(")-strings.Count(text[scanned:at[0]], ")"))
		scanned = at[0]
		return depth > 0 || slices.ContainsFunc(pairs, func(pair []int) bool { return pair[0] < at[0] && at[0] < pair[1] })
	})
}

func splitOutside(text string, separator *regexp.Regexp) (parts []string) {
	start := 0
	for _, at := range breaksOutside(text, separator) {
		parts, start = append(parts, trim(text[start:at[0]])), at[1]
	}
	return slices.DeleteFunc(append(parts, trim(text[start:])), func(part string) bool { return part == "" })
}

// words are a text's words in lower case and without accents.
func words(text string) []string {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	return wordPattern.FindAllString(marks.ReplaceAllString(norm.NFD.String(text), ""), -1)
}

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func allIn(text string, sets ...map[string]bool) bool {
	return !slices.ContainsFunc(words(text), func(word string) bool {
		return !slices.ContainsFunc(sets, func(set map[string]bool) bool { return set[word] })
	})
}

// allBut reports whether a text has none of a set's words.
func allBut(text string, set map[string]bool) bool {
	return !slices.ContainsFunc(words(text), func(word string) bool { return set[word] })
}

func trim(text string) string { return strings.Trim(text, " ,;:.-–—=") }

// capitalise leaves alone a word with capitals of its own, such as iPhone.
func capitalise(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); text == "" || word != strings.ToLower(word) {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func titleCase(text string) string {
	fields := strings.Fields(text)
	for i, field := range fields {
		if i == 0 || field != "and" && field != "of" && field != "the" {
			fields[i] = capitalise(field)
		}
	}
	return strings.Join(fields, " ")
}

// shorten cuts text at a word, for places that have little room.
func shorten(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	cut := string(runes[:limit])
	if space := strings.LastIndex(cut, " "); space > 0 {
		cut = cut[:space]
	}
	return trim(cut) + "…"
}

func sentenceList(parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}

// take removes the first match of a pattern from text, and returns its groups.
func take(text *string, pattern *regexp.Regexp) []string {
	at := pattern.FindStringIndex(*text)
	if at == nil {
		return nil
	}
	groups := pattern.FindStringSubmatch(*text)
	*text = (*text)[:at[0]] + (*text)[at[1]:]
	return groups
}

// wholeWords does not find £3 in £3.50.
func wholeWords(text string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\pL\pN])` + regexp.QuoteMeta(text) + `($|[^\pL\pN.,]|[.,](?:$|\D))`)
}

func replaceWords(pattern *regexp.Regexp, text, replacement string) string {
	return pattern.ReplaceAllString(text, "${1}"+strings.ReplaceAll(replacement, "$", "$$")+"${2}")
}

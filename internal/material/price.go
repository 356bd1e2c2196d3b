package material

import (
	"regexp"
	"slices"
	"strings"
)

const (
	currency = `(?:(?:US|AU|CA|NZ|HK|[ACRS])?\p{Sc}|CHF|EUR|USD|GBP|AED|SAR|SEK|NOK|DKK|PLN|Fr\.|kr\.?|Rs\.?|Rp\.?|RM|zł|Kč|Ft|lei|` +
		`euros?|[円元원]|ريال|درهم|ر\.س|د\.إ|руб\.?)`
	figure = `(?:\p{Nd}{1,3}(?:[.,'’]\p{Nd}{3})+|\p{Nd}+)(?:[.,٫]\p{Nd}{1,2}|[.,:][-–])?`
	amount = `(?:` + currency + ` ?` + figure + `k?|` + figure + `(?: ?` + currency + `|p|k)?)`
	spread = `(?:` + currency + ` ?` + figure + `(?: ?[-–] ?| to )` + amount + `|` + figure + ` ?` + currency + `?[-–]` + figure + ` ?` +
		currency + `)`
	onePrice = `(?:(?:from|ab|dès|desde|vanaf|à partir de) )?[+~]? ?(?:` + spread + `|` + amount + `)\+?` +
		`(?: ?(?:each|ea|pp|p\.p\.|a head|per \d*\pL+|/ ?\d*\pL+))?`
	portion = `(?:small|medium|large|regular|half|full|whole|glass|bottle|carafe|pint|single|double|cup|bowl|slice|sm|med|lg|reg|[sml]|` +
		`[\d.,]+ ?(?:ml|cl|oz|l|"|”|in|cm|mins?))`
	several = portion + `:? ` + onePrice + `(?:(?: ?[/|,·] ?| )` + portion + `:? ` + onePrice + `)+|` +
		onePrice + `(?: ?[/|] ?` + onePrice + `| \p{Sc}` + figure + `)*|market price|POA`
	waysToReach  = `(?i)\S@\S|www\.|https?:|\.(?:com|co\.uk|org|net)\b|(?:\d[ ()-]{0,2}){8}\d`
	nameAndPrice = `(?i)^(.*?[\pL)].*?)[\s:,.…–—=-]*[\s:…–—=](` + several + `)`
)

var (
	wholePrice = regexp.MustCompile(`(?i)^(?:` + several + `|(?:from )?(?:\p{Sc} ?|R ?)?\d{1,3}(?: \d{3})*(?:[.,]\d\d)?(?: ?` + currency +
		`)?|\d+-|\d+,\d\d ?[-–] ?\d+,\d\d|free|gratis|M\.?P\.?|P\.O\.A\.?|S\.?Q\.?)$`)
	lastPrice = regexp.MustCompile(nameAndPrice + `(\.?)$`)
	// What follows this price is a description.
	innerPrice = regexp.MustCompile(nameAndPrice + `(\s*[-–—:,]\s.+|\s+\(.+\))$`)
	// These need a currency.
	gluedPrice    = regexp.MustCompile(`^([^•]*\pL{3}\)?) ?\(?(\p{Sc}` + figure + `|` + figure + ` ?\p{Sc})\)?()$`)
	priceAndExtra = regexp.MustCompile(`^(\p{Sc}` + figure + `) (\(?(?:[Aa]dd|[Ee]xtra|\+) ?.*\p{Sc}.*)$`)
	portionPrice  = regexp.MustCompile(`(?i)^` + portion + `:? ` + onePrice + `$`)
	leadPrice     = regexp.MustCompile(
		`^(?:([A-Z]{1,3}) )?\(?(` + currency + ` ?` + figure + `|` + figure + ` ?\p{Sc})\)?\s+(?:[-–—:]\s+)?(\*?\p{Lu}.*)$`)
	hasCurrency = regexp.MustCompile(`(?i)\p{Sc}|\p{Nd} ?` + currency + `|` + currency + ` ?\p{Nd}|\dp\b|market price|POA`)
	hasCents    = regexp.MustCompile(`[.,]\d\d\b|[.,:][-–]`)
	notAPrice   = regexp.MustCompile(`^0\d|^(?:19|20)\d\d$|\d{6}|^\d/\d ?\pL`)
	// The number ends a sentence, or a time.
	leadsOn = regexp.MustCompile(`(?i)(?:^|\s)(?:over|under|above|for|of|at|is|are|than|to|till|until|only|just|costs?|spend|since|est|` +
		`tel|page|no|bis|um|de|à|a)$`)
	endsInTimes = regexp.MustCompile(`(?i)(?:^|[\s:])[012]?\d(?:[:.h][0-5]\d)? ?(?:[ap]m|h)?\s*[-–—]\s*[012]?\d(?:[:.h][0-5]\d)?$`)
	reachUs     = regexp.MustCompile(waysToReach)
	contact     = regexp.MustCompile(waysToReach + `|\d ?[ap]m\b|\d:\d\d|^(?:open(?:ing)?|closed|tel|phone)\b.*(?:\d|hours|times|days?\b)|` +
		`\b[a-z]{1,2}\d\w? \d[a-z]{2}$`)
	itemBreak = regexp.MustCompile(`\s[|·•/]\s|[,;]\s`)
)

func isPrice(text string) bool { return wholePrice.MatchString(text) && !notAPrice.MatchString(text) }

// entry is a line, taken apart.
type entry struct {
	line
	name, description, price string
	// prices are the cells that price is made of, if it stands in any of its own.
	prices []cell
}

// certain reports whether the price could be no other number.
func (e entry) certain() bool {
	return hasCurrency.MatchString(e.price) || hasCents.MatchString(e.price)
}

func entryOf(l line) entry {
	found, cells := entry{line: l}, slices.Clone(l.cells)
	priced := func(c cell) bool { return isPrice(c.text) || len(cells) > 1 && portionPrice.MatchString(c.text) }
	if len(cells) > 1 && isMark(cells[0].text) {
		cells = slices.Replace(cells, 0, 2, cell{text: cells[0].text + " " + cells[1].text, x: cells[1].x})
	}
	for i, c := range cells[1:] {
		if bare := strings.TrimLeft(c.text, " :,–—-"); c.inline && isPrice(bare) {
			cells[i+1].text = bare
		}
	}
	end := len(cells)
	for end > 0 && priced(cells[end-1]) {
		end--
	}
	from, to := end, len(cells)
	if from == to { // The price stands between the name and the description, or else first.
		from = slices.IndexFunc(cells[1:], priced) + 1
		to = from + 1
		if !isPrice(cells[from].text) || from == 0 && !(entry{price: cells[0].text}).certain() {
			to = from
		}
	}
	found.prices = slices.Clone(cells[from:to])
	found.price, cells = joinCells(found.prices, " / "), slices.Delete(cells, from, to)
	if found.price == "" {
		cells = found.takeInlinePrice(cells)
	}
	// An item's number, or a mark such as (v), belongs to its name.
	for len(cells) > 1 && (!strings.ContainsFunc(cells[0].text, isLetter) || isMark(cells[1].text)) {
		cells = slices.Replace(cells, 0, 2, cell{text: cells[0].text + " " + cells[1].text})
	}
	if len(cells) > 0 {
		found.name, found.description = trimJoints(cells[0].text), trimJoints(joinCells(cells[1:], " · "))
	}
	if whole := found.name + " " + found.description; found.price != "" && found.name != "" && allAlike.MatchString(whole) {
		found.name, found.description, found.pricesGroup = allAlike.ReplaceAllString(whole, ""), "", true
	}
	return found
}

var allAlike = regexp.MustCompile(`(?i)[\s(–—:,-]+(?:all|alle|tous|toutes|todos|tutti)(?: at)?\s*$`)

var mark = regexp.MustCompile(`^(?:[(\[][\pL,/ ]{1,12}[)\]] ?)+$|^(?:(?:V|VG|VE|GF|DF|N|GFO|VGO)[,/ ]*)+$`)

func isMark(text string) bool { return mark.MatchString(text) }

func trimJoints(text string) string {
	// A last comma stays until it is known that the text does not go on.
	return strings.TrimSuffix(strings.Trim(strings.TrimLeft(text, " ,"), " :|·–—-…"), "..")
}

func (e *entry) takeInlinePrice(cells []cell) []cell {
	if parts := priceAndExtra.FindStringSubmatch(joinCells(cells, " ")); parts != nil {
		e.price, e.description = parts[1], parts[2]
		return nil
	}
	for _, at := range []int{len(cells) - 1, 0} {
		parts := innerPrice.FindStringSubmatch(cells[at].text)
		if parts == nil || !(entry{price: parts[2]}).certain() {
			parts = lastPrice.FindStringSubmatch(cells[at].text)
		}
		if parts == nil && len(symbol.FindAllString(cells[at].text, 2)) == 1 {
			parts = gluedPrice.FindStringSubmatch(cells[at].text)
		}
		if parts == nil {
			continue
		}
		name, price, after := parts[1], strings.TrimSpace(parts[2]), parts[3]
		isSentence := leadsOn.MatchString(name) || after == "." && len(strings.Fields(name)) > maxHeadingWords
		mayBeOther := after != "" && !hasCents.MatchString(price) || notAPrice.MatchString(price) ||
			endsInTimes.MatchString(name+" - "+price) && endsInTimes.MatchString(strings.TrimSuffix(cells[at].text, after)) ||
			contact.MatchString(cells[at].text)
		if isSentence || mayBeOther && !hasCurrency.MatchString(price) {
			continue
		}
		e.price, cells[at].text = price, name
		after = trimJoints(strings.TrimPrefix(after, "."))
		if after != "" {
			cells = slices.Insert(cells, at+1, cell{text: after})
		}
		return cells
	}
	if parts := leadPrice.FindStringSubmatch(cells[0].text); parts != nil {
		e.price, cells[0].text = parts[2], strings.TrimSpace(parts[3]+" "+parts[1])
	}
	return cells
}

// entriesOf gives each item of a line that has several.
func entriesOf(l line) []entry {
	whole := entryOf(l)
	var parts []line
	if len(l.cells) == 1 {
		for _, text := range itemBreak.Split(l.text(), -1) {
			parts = append(parts, line{cells: []cell{{text: text}}, style: l.style})
		}
	} else {
		for i, c := range l.cells {
			if i == 0 || !c.inline && !isPrice(c.text) && !portionPrice.MatchString(c.text) && entryOf(parts[len(parts)-1]).price != "" {
				parts = append(parts, line{style: l.style})
			}
			parts[len(parts)-1].cells = append(parts[len(parts)-1].cells, c)
		}
	}
	var found []entry
	for _, part := range parts {
		item := entryOf(part)
		if len(parts) == 1 || item.name == "" || item.price == "" || isPortion(item.name) || len(l.cells) == 1 && !item.certain() {
			return []entry{whole}
		}
		found = append(found, item)
	}
	found[0].apart = l.apart
	return found
}

var isPortion = regexp.MustCompile(`(?i)^` + portion + `$`).MatchString

package offline

import (
	"regexp"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

const (
	maxTitleWords = 7
	remark        = `(?: ?\(([^()` + maskRange + `]+)\)| [-–—] ([^` + maskRange + `]+?))?`
	title         = `(` + quoteMask + `|[^()` + maskRange + `]+?)`
)

var (
	itemBreak = regexp.MustCompile(`;|, `)
	and       = regexp.MustCompile(` and `)
	andPriced = regexp.MustCompile(`(` + priceMask + `\)?) (?:and|&) `)
	itemLead  = regexp.MustCompile(`^(?:(?:[Aa]nd|plus|[Aa]n?|the) )+`)
	// Each has a title, a price and remarks.
	itemForms = []*regexp.Regexp{
		regexp.MustCompile(`^(?P<title>` + title + `)` + remark + `(?: (?:is|are|costs?|for|at)|[:,]| [-–—=])? ?\(?(?P<price>` + priceMask +
			`(?: ?/ ?` + priceMask + `)*)\)?` + remark + `$`),
		regexp.MustCompile(`^(?P<price>` + priceMask + `) (?P<title>` + title + `)$`),
		regexp.MustCompile(`^(?P<title>` + title + `)` + remark + `(?P<price>)$`),
	}
	// With one of these, the words are a statement or an instruction, and not the name of a thing.
	notInTitle = wordSet(`i i'm i'd i've we we're we've you it it's its they our my your is are am was were be have has do does can will would
		should want need like please to for at from by in on than about around under over up only just also but not no that this these which
		where when budget spend cost costs price prices charge start starts starting add make change remove everything anything something all
		each both more some other another etc site website page section saying says off online after before so if too very`)
)

func isTitle(text string) bool {
	all := words(text)
	return len(all) > 0 && len(all) <= maxTitleWords && allBut(text, notInTitle) && !strings.ContainsAny(text, ":;,") &&
		allBut(all[0]+" "+all[len(all)-1], wordSet("of with without and or"))
}

// splitItems parts a list of things at its commas, and at an "and" that follows a price.
func splitItems(list string) []string {
	return splitOutside(andPriced.ReplaceAllString(list, "$1, "), itemBreak)
}

// items reads a whole list of things, or gives nil. One that the user wrote a line each may have any titles.
func (m *masks) items(list string) (items []spec.Item) {
	parts, byLine := splitItems(list), strings.HasSuffix(list, ";") && !strings.HasSuffix(list, gap)
	if byLine {
		parts = splitOutside(list, semicolon)
	} else if last := len(parts) - 1; last >= 0 && !isPrice.MatchString(parts[last]) && !strings.HasPrefix(parts[last], "and ") {
		parts = append(parts[:last], splitOutside(parts[last], and)...)
	}
	for _, part := range parts {
		item, ok := m.item(part, byLine)
		if !ok {
			return nil
		}
		items = append(items, item)
	}
	return items
}

// item reads one thing, with its price and any remark in brackets or after a dash.
func (m *masks) item(text string, anyTitle bool) (spec.Item, bool) {
	for _, form := range itemForms {
		groups := form.FindStringSubmatch(itemLead.ReplaceAllString(text, ""))
		if groups == nil {
			continue
		}
		name, price := form.SubexpIndex("title"), form.SubexpIndex("price")
		item := spec.Item{Title: m.restore(capitalise(trim(groups[name]))), Value: m.restore(groups[price])}
		for i := name + 2; i < len(groups); i++ {
			if i != price {
				item.Text = strings.TrimSpace(item.Text + " " + m.restore(capitalise(groups[i])))
			}
		}
		return item, item.Title != "" && (anyTitle || isQuote.MatchString(groups[name]) || isTitle(groups[name]))
	}
	return spec.Item{}, false
}

package material

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

// What a column of a price list is for.
const (
	roleName        = "name"
	roleDescription = "description"
	rolePrice       = "price"
	roleGroup       = "group"
)

var roles = []struct {
	role  string
	words *regexp.Regexp
}{
	{rolePrice, regexp.MustCompile(`(?i)^\p{Sc}$|price|^(?:cost|fee|rate)s?\b|preis|prix|precio|prezzo|preço|prijs|tarif`)},
	{roleDescription, regexp.MustCompile(`(?i)descri|details|ingredients|beschreibung|omschrijving|^notes?$`)},
	{roleGroup, regexp.MustCompile(`(?i)categor|catégor|kategor|section|course$|group|^type$|rubri`)},
	{roleName, regexp.MustCompile(`(?i)^(?:menu )?(?:item|dish|product|service|treatment|drink|title|artikel|gericht|produkt|plat|produit|` +
		`product[oe]|plato|piatto)s?(?: name)?$|^(?:name|nom|nombre|nome|naam|bezeichnung)$`)},
}

func roleOf(heading string) string {
	for _, known := range roles {
		if known.words.MatchString(heading) {
			return known.role
		}
	}
	return ""
}

var (
	// What the business pays or earns is not for its site.
	internalMoney = regexp.MustCompile(`(?i)cost|buy|purchase|wholesale|trade|supplier|margin|profit|net\b|einkauf`)
	dietary       = regexp.MustCompile(`(?i)allerg|diet|^tags?$`)
	symbol        = regexp.MustCompile(`\p{Sc}`)
)

// priceList reads a sheet as one, if it has a column of names and a column of prices.
func (g grid) priceList(header row, made spec.Sheet) (groups []spec.ItemGroup, skipped []string) {
	columnFor := func(role string) int {
		return slices.IndexFunc(header.cells, func(text string) bool { return roleOf(text) == role })
	}
	name, description, group := columnFor(roleName), columnFor(roleDescription), columnFor(roleGroup)
	prices, notes := g.priceColumns(header), slices.IndexFunc(header.cells, dietary.MatchString)
	if name < 0 && (len(header.cells) == 0 || len(header.filled()) == len(prices)+1) {
		name = slices.IndexFunc(g.rows[len(g.rows)/2].cells, func(text string) bool { return strings.ContainsFunc(text, isLetter) })
		description = -1
		if len(header.cells) == 0 && len(prices) > 0 && name+1 < prices[0] {
			description = name + 1
		}
	}
	if name < 0 || len(prices) == 0 {
		return nil, nil
	}
	title := ""
	for i, row := range g.rows {
		if made.Rows[i].Problem != "" {
			if made.Rows[i].Problem != isTotal {
				skipped = append(skipped, strconv.Itoa(row.line))
			}
			continue
		}
		isHeading := group < 0 && len(row.filled()) == 1 && i+1 < len(g.rows) && len(g.rows[i+1].filled()) > 1 &&
			(i == 0 || row.at(name) == "" || title != "")
		if isHeading {
			title = clean(row.filled()[0])
		} else if row.at(group) != "" {
			title = clean(row.at(group))
		}
		if isHeading || clean(row.at(name)) == "" {
			if len(row.filled()) > 1 {
				skipped = append(skipped, strconv.Itoa(row.line))
			}
			continue
		}
		item := spec.ListedItem{Name: clean(row.at(name)), Description: clean(row.at(description)), Price: priceIn(row, header, prices)}
		if row.at(notes) != "" {
			item.Description = joinLines(item.Description, "("+clean(header.at(notes)+": "+row.at(notes))+")")
		}
		at := slices.IndexFunc(groups, func(known spec.ItemGroup) bool { return known.Title == title })
		if at < 0 {
			at, groups = len(groups), append(groups, spec.ItemGroup{Title: title})
		}
		groups[at].Items = append(groups[at].Items, item)
	}
	return groups, skipped
}

func (g grid) priceColumns(header row) (columns []int) {
	var internal []int
	for at := range max(len(header.cells), len(g.rows[len(g.rows)/2].cells)) {
		heading := header.at(at)
		priced := count(g.rows, func(r row) bool { return isPrice(r.at(at)) })
		certain := count(g.rows, func(r row) bool { return isPrice(r.at(at)) && entry{price: r.at(at)}.certain() })
		switch {
		case priced == 0:
		case roleOf(heading) == rolePrice && internalMoney.MatchString(heading):
			internal = append(internal, at)
		case roleOf(heading) == rolePrice, isPortion(heading), len(header.cells) == 0 && 2*certain > len(g.rows):
			columns = append(columns, at)
		}
	}
	if len(columns) == 0 && len(internal) == 1 && strings.EqualFold(header.at(internal[0]), "cost") {
		return internal
	}
	return columns
}

// priceIn gives a bare number the currency that its heading names.
func priceIn(r, header row, columns []int) string {
	var prices []string
	for _, at := range columns {
		price := clean(r.at(at))
		if sign := symbol.FindString(header.at(at)); sign != "" && isPrice(price) && !strings.ContainsFunc(price, isLetter) &&
			!hasCurrency.MatchString(price) {
			price = sign + price
			if strings.Contains(price, ",") && sign == "€" {
				price = strings.TrimPrefix(price, sign) + " " + sign
			}
		}
		if price != "" && len(columns) > 1 {
			price = strings.TrimSpace(clean(header.at(at)) + " " + price)
		}
		if price != "" {
			prices = append(prices, price)
		}
	}
	return strings.Join(prices, " / ")
}

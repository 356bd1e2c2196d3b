package material

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
)

func keep(text string) string { return text }

func read(t *testing.T, name string, data []byte) spec.Material {
	t.Helper()
	found, _, err := Read(t.Context(), spec.Upload{Name: name, Data: data}, keep)
	require.NoError(t, err, name)
	return found
}

// listed gives each item as group|name|description|price.
func listed(groups []spec.ItemGroup) (items []string) {
	for _, item := range (spec.Material{Groups: groups}).Items() {
		items = append(items, strings.Join([]string{item.Group, item.Title, item.Text, item.Value}, "|"))
	}
	return items
}

func TestALineIsTakenApartAsItIsWritten(t *testing.T) {
	for typed, want := range map[string]string{
		"Latte .......... £3.20":                  "|Latte||£3.20",
		"Soup - with bread - 6.50":                "|Soup|with bread|6.50",
		"• Kürbissuppe: 4,50 €":                   "|Kürbissuppe||4,50 €",
		"Rösti CHF 18.–":                          "|Rösti||CHF 18.–",
		"Mocha £3.40 - with oat milk":             "|Mocha|with oat milk|£3.40",
		"Cut and finish from £38":                 "|Cut and finish||from £38",
		"Colour £60–£90":                          "|Colour||£60–£90",
		"Afternoon tea £24 per person":            "|Afternoon tea||£24 per person",
		"Americano Small £2.50 / Large £3":        "|Americano||Small £2.50 / Large £3",
		"Rioja 2019 - £28":                        "|Rioja 2019||£28",
		"Platter for 2 45.00":                     "|Platter for 2||45.00",
		"12\tSpring rolls\t4.50":                  "|12 Spring rolls||4.50",
		"Lobster\tmarket price":                   "|Lobster||market price",
		"Syrup 60p":                               "|Syrup||60p",
		"£5.50 Gluten free brownie":               "|Gluten free brownie||£5.50",
		"Website $1,250":                          "|Website||$1,250",
		"ラーメン 900円":                               "|ラーメン||900円",
		"Sunday roast 16.50":                      "|Sunday roast||16.50",
		"Mufﬁn £2":                                "|Muffin||£2",
		"Open Monday to Friday 9.00 - 17.00":      "",
		"Sat 8.30-14.00":                          "",
		"Lunch is served until 14.30":             "",
		"Call 01584 555 019":                      "",
		"Delivery is free on all orders over £30": "",
		"Established 1998":                        "",
		"Unit 4":                                  "",
	} {
		groups, rest := PriceList("Tea £2\nCoffee £3\nCake £4\n\n" + typed + "\n")
		if want == "" {
			assert.Len(t, listed(groups), 3, typed)
			assert.Equal(t, typed, rest)
		} else {
			assert.Equal(t, []string{want}, listed(groups)[3:], typed)
		}
	}
}

func TestAListIsReadInEachOfItsCommonShapes(t *testing.T) {
	want := []string{"Food|Soup|With bread|£5", "Food|Pie|Mash, gravy|£9", "Drinks|Tea||£2", "Drinks|Flat white||£3"}
	for name, text := range map[string]string{
		"below.txt": "Ivy House\n\nFood\nSoup £5\nWith bread\nPie £9\nMash, gravy\n\nDrinks\nTea £2, Flat white £3\n",
		"above.txt": "Ivy House\r\n\r\nFood:\r\n\r\nSoup\r\nWith bread\r\n£5\r\n\r\nPie\r\nMash, gravy\r\n£9\r\n\r\n" +
			"Drinks:\r\n\r\nTea\r\n£2\r\n\r\nFlat white\r\n£3",
		"list.md": "# Ivy House\n## Food\n- **Soup** — With bread — £5\n- **Pie** — Mash, gravy — ~~£11~~ £9\n\n## Drinks\n- **Tea** — £2\n" +
			"- **Flat white** — £3",
		"table.md": "# Ivy House\n## Food\n|Dish|About|Price|\n|-|-|-|\n|Soup|With bread|£5|\n|Pie|Mash, gravy|£9|\n\n## Drinks\n\n" +
			"|Item|Price|\n|-|-|\n|Tea|£2|\n|Flat white|£3|",
		"headings.md": "# Ivy House\n## Food\n### Soup\nWith bread\n\n£5\n### Pie\nMash, gravy\n\n£9\n## Drinks\n### Tea\n£2\n### Flat white\n£3",
		"sheet.csv": "Ivy House;;;\nCourse;Dish;Description;Cost price;Price (\xa3)\nFood;Soup;With bread;1;5\n;Pie;Mash, gravy;2;9\n" +
			"Drinks;Tea;;1;2\nDrinks;Flat white;;1;3",
	} {
		found := read(t, name, []byte(text))
		assert.Equal(t, want, listed(found.Groups), name)
		assert.Equal(t, "Ivy House", strings.TrimPrefix(found.Prose(), "# "), name)
	}
}

func TestWhatIsSaidOfAGroupStaysWithIt(t *testing.T) {
	groups, rest := PriceList("# Ivy House\n## Lunch\nServed from noon, with chips.\nPie 9\nBurger 12.5\nSalad 8\n\n4 Mill Lane")
	assert.Equal(t, []string{"Lunch|Pie||9", "Lunch|Burger||12.5", "Lunch|Salad||8"}, listed(groups))
	assert.Equal(t, "Lunch: Served from noon, with chips.", spec.Material{Groups: groups}.GroupNotes())
	assert.Equal(t, "# Ivy House\n\n4 Mill Lane", rest)
}

func TestAnExtraIsNotTakenForThePrice(t *testing.T) {
	groups, _ := PriceList("Burger\nWith pickles. Add bacon $1\n$9\n\nSoup\nOf the day\n$5\n\nPie\nWith mash\n$8")
	assert.Equal(t, "|Burger|With pickles. Add bacon $1|$9", listed(groups)[0])
}

func TestAHeadingCanHoldThePriceOfAllItsItems(t *testing.T) {
	groups, _ := PriceList("Sides - all £3\nChips\nSlaw\nwith lime\n\nDrinks\nTea £2\nCoffee £3")
	assert.Equal(t, []string{"Sides|Chips||£3", "Sides|Slaw|with lime|£3", "Drinks|Tea||£2", "Drinks|Coffee||£3"}, listed(groups))
}

func TestPricesThatAreLeftOverAreReported(t *testing.T) {
	found := read(t, "a.txt", []byte("Tea £2\nCoffee £3\nCake £4\n\nBring a bottle for £10, or two and pay £15 on Fridays."))
	assert.Equal(t, []string{"2 prices in it could not be matched to an item. Check the result against it."}, found.Notes)
}

func TestProseIsNoPriceList(t *testing.T) {
	found := read(t, "about.md", []byte("# About us\n\nWe opened in 1998.\n\nA visit costs £40.\n\nFind us at Unit 4\n"))
	assert.Empty(t, found.Groups)
	assert.Contains(t, found.Prose(), "A visit costs £40.")
}

func TestNoWordOfAnyTextIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"Soup", "PIE", "and", "bread", "£4", "6.50", "12", "-", ":", "\t", "\n", "\n", "\n", "\n\n", "\n## ", "(v)", "..."}
	for range 300 {
		var text strings.Builder
		for range random.IntN(50) {
			text.WriteString(pieces[random.IntN(len(pieces))] + " ")
		}
		groups, rest := PriceList(text.String())
		all := strings.Join(listed(groups), "\n") + spec.Material{Groups: groups}.GroupNotes() + rest
		for _, word := range []string{"bread", "£4", "6.50"} {
			if len(groups) > 0 {
				require.GreaterOrEqual(t, strings.Count(all, word), strings.Count(text.String(), word), "%q became %q", text.String(), all)
			}
		}
	}
}

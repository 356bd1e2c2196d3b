package spec

import "strings"

// Material is a document that the owner attached, as code read it. What it states counts as their own facts.
type Material struct {
	Name string `json:"name"`
	// Fresh says that it came with the request that is being worked on.
	Fresh bool `json:"justAttached,omitempty"`
	// Text is all of it in reading order, but for the rows of its Sheets.
	Text string `json:"text,omitempty"`
	// Groups are its menu or price list, if it has one. Rest is then the lines of Text that are no part of that.
	Groups []ItemGroup `json:"priceList,omitempty"`
	Rest   string      `json:"besidesThePriceList,omitempty"`
	Sheets []Sheet     `json:"sheets,omitempty"`
}

// ItemGroup is the items under one heading, which may be none.
type ItemGroup struct {
	Title string       `json:"title,omitempty"`
	Items []ListedItem `json:"items"`
}

// ListedItem is a dish, a product or a service, exactly as the document has it.
type ListedItem struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Price       string `json:"price,omitempty"`
}

// Sheet tells of a table's rows. They stay in the upload, from which code loads them.
type Sheet struct {
	Name    string        `json:"name"`
	Columns []SheetColumn `json:"columns"`
	Rows    int           `json:"rowCount"`
	Sample  [][]string    `json:"firstRows"`
}

// SheetColumn sums up every value under one heading, so that a writer can choose a type without seeing them.
type SheetColumn struct {
	Name string `json:"name"`
	// Holds is text, integer, number, money, date, datetime or boolean: what nearly all values are. Odd has some that are not.
	Holds  string   `json:"holds"`
	Odd    []string `json:"oddValues,omitempty"`
	Empty  int      `json:"emptyCells,omitempty"`
	Unique bool     `json:"unique,omitempty"`
	// Choices has every value, if they are few and repeat.
	Choices []string `json:"choices,omitempty"`
}

// Prose is what the document says besides its price list, such as a name, an address and opening hours.
func (m Material) Prose() string {
	if len(m.Groups) > 0 {
		return m.Rest
	}
	return m.Text
}

// Items is its price list as a menu section holds it.
func (m Material) Items() (items []Item) {
	for _, group := range m.Groups {
		for _, item := range group.Items {
			items = append(items, Item{Group: group.Title, Title: item.Name, Text: item.Description, Value: item.Price})
		}
	}
	return items
}

// Words is all that it says, for checks of what the owner has stated.
func (m Material) Words() string {
	words := []string{m.Text}
	for _, item := range m.Items() {
		words = append(words, item.Group, item.Title, item.Text, item.Value)
	}
	return strings.Join(words, "\n")
}

// Brand is the look and voice of a team. Any part may be unset.
type Brand struct {
	Name string `json:"name,omitempty"`
	// Logo is the name under which the logo is among a project's uploads.
	Logo        string `json:"logo,omitempty"`
	Primary     string `json:"primary,omitempty"`
	Accent      string `json:"accent,omitempty"`
	Background  string `json:"background,omitempty"`
	HeadingFont string `json:"headingFont,omitempty"`
	BodyFont    string `json:"bodyFont,omitempty"`
	Tone        string `json:"tone,omitempty"`
}

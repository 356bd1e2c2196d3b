package spec

import (
	"encoding/json"
	"strings"
)

// Material is a document that the owner attached, as code read it. What it states counts as their own facts.
type Material struct {
	// ID is its attachment's.
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	// Fresh says that it came with the request that is being worked on.
	Fresh bool `json:"justAttached,omitempty"`
	// Text is all of it in reading order, but for the rows of its Sheets.
	Text string `json:"text,omitempty"`
	// Groups are its menu or price list, if it has one. Rest is then the lines of Text that are no part of that.
	Groups []ItemGroup `json:"priceList,omitempty"`
	Rest   string      `json:"besidesThePriceList,omitempty"`
	Sheets []Sheet     `json:"sheets,omitempty"`
	// Notes tell the owner what could not be read.
	Notes []string `json:"notes,omitempty"`
}

// ItemGroup is the items under one heading, which may be none.
type ItemGroup struct {
	Title string `json:"title,omitempty"`
	// Note is said of all of them, such as when they are served.
	Note  string       `json:"note,omitempty"`
	Items []ListedItem `json:"items"`
}

// ListedItem is a dish, a product or a service, exactly as the document has it.
type ListedItem struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Price       string `json:"price,omitempty"`
}

// FewRows is how many a sample of a large sheet has.
const FewRows = 5

// Sheet is a table.
type Sheet struct {
	Name     string        `json:"name,omitempty"`
	Columns  []SheetColumn `json:"columns"`
	RowCount int           `json:"rowCount"`
	// Sample is the rows as they are written: all of a small sheet's, or else a few.
	Sample [][]string `json:"firstRows"`
	// Rows are for code alone, so they reach neither the log nor a model.
	Rows []SheetRow `json:"-"`
}

// SheetRow has a value for each column, or else a problem. A value that its column cannot hold is {"odd": text}.
type SheetRow struct {
	Line    int               `json:"line"`
	Values  []json.RawMessage `json:"values,omitempty"`
	Problem string            `json:"problem,omitempty"`
}

// What a column can hold.
const (
	HoldsText     = "text"
	HoldsInteger  = "integer"
	HoldsNumber   = "number"
	HoldsMoney    = "money"
	HoldsBoolean  = "boolean"
	HoldsDate     = "date"
	HoldsDateTime = "datetime"
)

// SheetColumn sums up every value under one heading, so that a writer can choose a type without seeing them.
type SheetColumn struct {
	Name string `json:"name"`
	// Holds is what nearly all values are. Odd has some that are not.
	Holds string   `json:"holds"`
	Odd   []string `json:"oddValues,omitempty"`
	// Doubt is a value that reads in two ways, as 01/02/2027 does. The column is then kept as text.
	Doubt  string `json:"ambiguousValue,omitempty"`
	Empty  int    `json:"emptyCells,omitempty"`
	Unique bool   `json:"unique,omitempty"`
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
	for _, sheet := range m.Sheets {
		for _, row := range sheet.Sample {
			words = append(words, row...)
		}
	}
	return strings.Join(words, "\n")
}

// Remarks are its Notes, for a reply.
func (m Material) Remarks() (remarks []string) {
	for _, note := range m.Notes {
		remarks = append(remarks, "“"+m.Name+"”: "+note)
	}
	return remarks
}

// GroupNotes is what its price list says of whole groups, as a section's text.
func (m Material) GroupNotes() string {
	var notes []string
	for _, group := range m.Groups {
		if group.Note != "" {
			notes = append(notes, strings.TrimPrefix(group.Title+": "+group.Note, ": "))
		}
	}
	return strings.Join(notes, "\n\n")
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

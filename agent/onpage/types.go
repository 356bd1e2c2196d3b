// Package onpage is editing on the page, with no model: it finds where a clicked element comes from, and turns a list of
// edits into a site's new spec or an app's new files.
package onpage

import "github.com/eveable/eveable/internal/spec"

// Editable says what can be changed in a version.
type Editable struct {
	Version int     `json:"version"`
	Kind    string  `json:"kind" enum:"site,app"`
	Choices Choices `json:"choices"`
	Kinds   []Kind  `json:"kinds" doc:"The sections that a site can take."`
	Outline
}

// Outline is a version's theme and sections.
type Outline struct {
	Theme    *Theme    `json:"theme,omitempty" doc:"Absent if the app's code no longer has the theme's file."`
	Sections []Section `json:"sections"`
	Details  []Detail  `json:"details" doc:"What a site says of itself, and the links that still need an address."`
}

// Detail is a text of a site that is not edited where it shows.
type Detail struct {
	Target      string `json:"target"`
	Label       string `json:"label"`
	Text        string `json:"text"`
	Placeholder bool   `json:"placeholder"`
}

// Trial is what some edits would give.
type Trial struct {
	CSS string            `json:"css" doc:"Shows the new theme on the page as it was built. Empty if no edit changes the theme."`
	Art map[string]string `json:"art,omitempty" doc:"A site's artwork in a new palette: data URLs, by the address that the page has."`
	Outline
}

// Theme is the look. In an edit, what is left out stays as it is.
type Theme struct {
	Palette     *spec.Palette `json:"palette,omitempty"`
	HeadingFont string        `json:"headingFont,omitempty"`
	BodyFont    string        `json:"bodyFont,omitempty"`
	Corners     string        `json:"corners,omitempty"`
}

// Choices are the fonts and corners on offer, and some palettes to start from.
type Choices struct {
	Fonts    []Font         `json:"fonts"`
	Corners  []Corners      `json:"corners"`
	Palettes []NamedPalette `json:"palettes"`
}

// Font is one family.
type Font struct {
	Name         string `json:"name"`
	File         string `json:"file" doc:"Its name under /studio/fonts."`
	Serif        bool   `json:"serif"`
	HeadingsOnly bool   `json:"headingsOnly"`
}

// Corners is one degree of rounding.
type Corners struct {
	Name   string `json:"name"`
	Label  string `json:"label"`
	Radius string `json:"radius" doc:"Of a card, in CSS."`
}

// NamedPalette is a theme's own.
type NamedPalette struct {
	Name    string       `json:"name"`
	Palette spec.Palette `json:"palette"`
}

// Kind is a section that can be added.
type Kind struct {
	Kind        string  `json:"kind"`
	Label       string  `json:"label"`
	Description string  `json:"description"`
	Sample      Section `json:"sample"`
}

// Section is one band of a site.
type Section struct {
	Target      string `json:"target"`
	ID          string `json:"id"`
	Kind        string `json:"kind"`
	Label       string `json:"label"`
	Heading     string `json:"heading"`
	Text        string `json:"text,omitempty"`
	Placeholder bool   `json:"placeholder"`
	Tone        string `json:"tone,omitempty" enum:"muted,inverse,brand"`
	Picture     bool   `json:"picture" doc:"It shows one."`
	TakesItems  bool   `json:"takesItems"`
	NeedsItems  bool   `json:"needsItems" doc:"Its last item cannot be removed."`
	Items       []Item `json:"items" doc:"In the page's order."`
}

// Item is one entry of a section.
type Item struct {
	Target      string `json:"target"`
	Group       string `json:"group,omitempty"`
	Title       string `json:"title"`
	Value       string `json:"value,omitempty"`
	Detail      string `json:"detail,omitempty"`
	Text        string `json:"text,omitempty"`
	Placeholder bool   `json:"placeholder"`
	Picture     bool   `json:"picture" doc:"It shows one."`
}

// The kinds of place.
const (
	InSite   = "site"
	InSource = "source"
	InRow    = "row"
	Unknown  = "unknown"
)

// Place is where an element comes from.
type Place struct {
	Kind        string  `json:"kind" enum:"site,source,row,unknown"`
	Target      string  `json:"target,omitempty" doc:"For an edit of the same version. Absent if it cannot be changed on the page."`
	Text        string  `json:"text,omitempty" doc:"The words that an edit replaces."`
	Before      string  `json:"before,omitempty" doc:"What the element says before them."`
	After       string  `json:"after,omitempty"`
	Label       string  `json:"label,omitempty"`
	Picture     bool    `json:"picture" doc:"The target takes a picture, and text is what that shows."`
	Link        *Detail `json:"link,omitempty" doc:"The address, if the words are those of a site's link."`
	Multiline   bool    `json:"multiline" doc:"Line breaks are shown."`
	Required    bool    `json:"required" doc:"It cannot be emptied."`
	Placeholder bool    `json:"placeholder"`
	Section     string  `json:"section,omitempty" doc:"The target of the section that it lies in."`
	Item        string  `json:"item,omitempty" doc:"The target of the item that it lies in."`
	Logo        string  `json:"logo,omitempty" doc:"A target for a picture, if the element is the brand."`
	File        string  `json:"file,omitempty"`
	Line        int     `json:"line,omitempty"`
	Row         *Row    `json:"row,omitempty"`
	Reason      string  `json:"reason,omitempty" doc:"Why there is no target, in plain words."`
	Context     string  `json:"context" doc:"To add to the context of a message about the element."`
}

// Row is one in the preview's database.
type Row struct {
	Table     string `json:"table" doc:"Its id."`
	TableName string `json:"tableName"`
	ID        string `json:"id,omitempty" doc:"Absent if several rows of the table say the same."`
	Column    string `json:"column"`
}

// The operations of an edit. The last four are for sites.
const (
	OpText    = "text"
	OpPicture = "picture"
	OpTheme   = "theme"
	OpAdd     = "add"
	OpMove    = "move"
	OpRemove  = "remove"
	OpConfirm = "confirm"
)

// Edit is one change. Targets are those of the version that is edited, whatever earlier edits of the list have moved or removed.
type Edit struct {
	Op      string   `json:"op" enum:"text,picture,theme,add,move,remove,confirm"`
	Target  string   `json:"target,omitempty" doc:"From a Place, a Section or an Item. To add: /sections/NEW-ID, or /sections/ID/items/UNUSED-NUMBER."`
	Text    string   `json:"text,omitempty" doc:"The new words, or what a picture shows."`
	Picture *Picture `json:"picture,omitempty"`
	Theme   *Theme   `json:"theme,omitempty"`
	Kind    string   `json:"kind,omitempty" doc:"Of a new section."`
	Before  string   `json:"before,omitempty" doc:"The section or item that is to follow. If absent, it goes last."`
}

// Picture is a PNG, JPEG, WebP or GIF image.
type Picture struct {
	Name string `json:"name,omitempty"`
	Data []byte `json:"data,omitempty" encoding:"BASE64"`
}

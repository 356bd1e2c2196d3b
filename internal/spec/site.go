package spec

import (
	"maps"
	"slices"

	"github.com/invopop/jsonschema"
)

// Site is everything that a one-page site says and shows. The generator adds no word of its own.
type Site struct {
	Name         string       `json:"name" jsonschema:"minLength=1"`
	Language     string       `json:"language" jsonschema_description:"BCP 47 tag of the site's text."`
	Title        string       `json:"title" jsonschema:"minLength=1" jsonschema_description:"For the browser tab and search results; about 60 characters."`
	Description  string       `json:"description" jsonschema:"minLength=1" jsonschema_description:"For search results; about 150 characters."`
	BusinessType BusinessType `json:"businessType,omitempty"`
	Theme        string       `json:"theme"`
	Palette      Palette      `json:"palette"`
	Look         *Look        `json:"look,omitempty" jsonschema_description:"Only if the owner asked for other fonts or corners than the theme has."`
	Motif        Motif        `json:"motif" jsonschema_description:"What the artwork shows wherever there is no photo."`
	Logo         string       `json:"logo,omitempty" jsonschema_description:"The name of an upload that is a logo."`
	Email        *Fact        `json:"email,omitempty"`
	Phone        *Fact        `json:"phone,omitempty"`
	Address      *Fact        `json:"address,omitempty"`
	Action       *Link        `json:"action,omitempty" jsonschema_description:"The button in the header."`
	Sections     []Section    `json:"sections" jsonschema:"minItems=1"`
	Footer       Footer       `json:"footer"`
	Labels       Labels       `json:"labels"`
}

// Section is one band of the page. Its kind decides which fields of its items it needs.
type Section struct {
	ID          string      `json:"id" jsonschema:"pattern=^[a-z][a-z0-9-]*$" jsonschema_description:"Unique. Links reach it as #id."`
	Kind        SectionKind `json:"kind"`
	Layout      string      `json:"layout,omitempty"`
	NavLabel    string      `json:"navLabel,omitempty" jsonschema_description:"Set to list the section in the navigation."`
	Eyebrow     string      `json:"eyebrow,omitempty" jsonschema_description:"A few words above the heading."`
	Heading     string      `json:"heading" jsonschema:"minLength=1"`
	Text        string      `json:"text,omitempty" jsonschema_description:"Plain text. A blank line starts a paragraph; lines that start with '- ' are a list."`
	Image       *Image      `json:"image,omitempty"`
	Items       []Item      `json:"items,omitempty"`
	Actions     []Link      `json:"actions,omitempty"`
	Placeholder bool        `json:"placeholder,omitempty" jsonschema_description:"The heading or text states something that the owner has not given."`
}

// Item is one entry of a section: a service, a dish, a person, a question.
type Item struct {
	Title       string   `json:"title" jsonschema:"minLength=1"`
	Text        string   `json:"text,omitempty"`
	Value       string   `json:"value,omitempty" jsonschema_description:"A price, a figure, a time or opening hours."`
	Detail      string   `json:"detail,omitempty" jsonschema_description:"A short qualifier: a role, a place, 'per month', 'vegan'."`
	Group       string   `json:"group,omitempty" jsonschema_description:"In a menu or schedule: the course or day that it stands under."`
	Points      []string `json:"points,omitempty"`
	Icon        Icon     `json:"icon,omitempty"`
	Image       *Image   `json:"image,omitempty"`
	Link        *Link    `json:"link,omitempty"`
	Featured    bool     `json:"featured,omitempty"`
	Placeholder bool     `json:"placeholder,omitempty" jsonschema_description:"It states something that the owner has not given."`
}

// Image asks for a picture: the upload if named, else a photo found by the query, else artwork.
type Image struct {
	Upload  string  `json:"upload,omitempty" jsonschema_description:"The name of an upload."`
	Query   string  `json:"query,omitempty" jsonschema_description:"Two to five English words for a stock photo search."`
	Motif   Motif   `json:"motif,omitempty" jsonschema_description:"Only to differ from the site's motif."`
	Subject Subject `json:"subject,omitempty" jsonschema_description:"For an item: the one thing that its artwork shows."`
	Alt     string  `json:"alt,omitempty" jsonschema_description:"What the upload or photo shows, in the site's language."`
}

// Link is a button or a text link.
type Link struct {
	Label       string `json:"label" jsonschema:"minLength=1"`
	Href        string `json:"href" jsonschema_description:"#section-id, https://..., mailto:... or tel:..."`
	Placeholder bool   `json:"placeholder,omitempty" jsonschema_description:"The owner has not given this address."`
}

// Fact is a contact detail. A placeholder is shown marked, and is never linked or given to search engines.
type Fact struct {
	Text        string `json:"text" jsonschema:"minLength=1"`
	Placeholder bool   `json:"placeholder,omitempty"`
}

// Footer is the foot of the page, which also repeats the navigation and the contact details.
type Footer struct {
	Tagline string `json:"tagline,omitempty"`
	Note    string `json:"note,omitempty" jsonschema_description:"Small print, such as a copyright line."`
	Links   []Link `json:"links,omitempty"`
}

// Labels are the words of the interface, in the site's language. EnglishLabels shows what each says.
type Labels struct {
	Skip            string `json:"skip"`
	Menu            string `json:"menu"`
	Placeholder     string `json:"placeholder"`
	Photos          string `json:"photos"`
	Directions      string `json:"directions"`
	NotFound        string `json:"notFound"`
	Name            string `json:"name"`
	Email           string `json:"email"`
	Phone           string `json:"phone"`
	Address         string `json:"address"`
	Message         string `json:"message"`
	Send            string `json:"send"`
	Sent            string `json:"sent"`
	NotSent         string `json:"notSent"`
	WriteInstead    string `json:"writeInstead"`
	NameRequired    string `json:"nameRequired"`
	EmailInvalid    string `json:"emailInvalid"`
	MessageRequired string `json:"messageRequired"`
}

// EnglishLabels is the interface in English.
func EnglishLabels() Labels {
	return Labels{
		Skip: "Skip to content", Menu: "Menu", Placeholder: "Placeholder", Photos: "Photos",
		Directions: "Open in maps", NotFound: "This page does not exist",
		Name: "Name", Email: "Email", Phone: "Phone", Address: "Address", Message: "Message",
		Send: "Send message", Sent: "Thank you. Your message has been sent.",
		NotSent: "Your message could not be sent.", WriteInstead: "Please reach us directly:",
		NameRequired: "Please enter your name.", EmailInvalid: "Please enter a valid email address.",
		MessageRequired: "Please write a message of up to 5,000 characters.",
	}
}

// SectionKind names a block.
type SectionKind string

// The blocks, each with what it makes of an item. Every other field that is set is shown too.
const (
	SectionHero         SectionKind = "hero"         // title: a short selling point
	SectionAbout        SectionKind = "about"        // prose beside a picture; title, text: a point
	SectionFeatures     SectionKind = "features"     // icon, title, text
	SectionProducts     SectionKind = "products"     // image, title, text, value: the price
	SectionMenu         SectionKind = "menu"         // group, title, text, value: the price
	SectionPricing      SectionKind = "pricing"      // title, value, detail: the period, points, link, featured
	SectionGallery      SectionKind = "gallery"      // image, title: the caption
	SectionSteps        SectionKind = "steps"        // title, text
	SectionTeam         SectionKind = "team"         // title: the name, detail: the role, text
	SectionTestimonials SectionKind = "testimonials" // text: the quote, title: who said it, detail
	SectionFigures      SectionKind = "figures"      // value, title
	SectionFAQ          SectionKind = "faq"          // title: the question, text: the answer
	SectionSchedule     SectionKind = "schedule"     // group: the day, value: the time, title, text
	SectionHours        SectionKind = "hours"        // title: the days, value: the hours
	SectionLocation     SectionKind = "location"     // the site's address; title, text: ways to get there
	SectionText         SectionKind = "text"         // title: a subheading, text
	SectionCTA          SectionKind = "cta"          // heading and actions
	SectionContact      SectionKind = "contact"      // the form and the site's contact details
)

// SiteLayouts lists each block's layouts, the default first.
var SiteLayouts = map[SectionKind][]string{
	SectionHero:         {"split", "centered", "cover"},
	SectionAbout:        {"image-start", "image-end"},
	SectionFeatures:     {"cards", "columns", "list"},
	SectionProducts:     {"grid", "rows"},
	SectionMenu:         {"columns", "single"},
	SectionPricing:      {"cards"},
	SectionGallery:      {"mosaic", "grid"},
	SectionSteps:        {"row", "list"},
	SectionTeam:         {"grid"},
	SectionTestimonials: {"cards", "quote"},
	SectionFigures:      {"row"},
	SectionFAQ:          {"split", "single"},
	SectionSchedule:     {"timeline"},
	SectionHours:        {"split"},
	SectionLocation:     {"split"},
	SectionText:         {"prose", "code", "collapsed"},
	SectionCTA:          {"panel", "band"},
	SectionContact:      {"split", "single"},
}

// Motif names a family of generated artwork.
type Motif string

// SiteMotifs says what each motif shows and suits.
var SiteMotifs = map[Motif]string{
	"botanical": "potted plants: plant shops, gardeners, interiors",
	"floral":    "flowers and sprigs: weddings, florists, beauty",
	"landscape": "hills, trees and sun: travel, farms, outdoors, charities",
	"waves":     "sea and sun: coasts, pools, surf, seafood",
	"stones":    "balanced stones: yoga, spas, therapy, coaching",
	"table":     "dishes from above: restaurants, caterers",
	"coffee":    "cups and steam: cafés, tea rooms, roasters",
	"bakery":    "loaves and wheat: bakeries",
	"bottles":   "bottles and glasses: bars, wine, breweries",
	"salon":     "scissors, jars and a mirror: hairdressers, barbers, skin care",
	"tools":     "a toolbox, paint and a tap: plumbers, decorators, repairs",
	"camera":    "a camera and prints: photographers, galleries",
	"bicycle":   "a bicycle: cycle shops, hire, clubs",
	"pottery":   "vases and bowls: crafts, ceramics, homeware",
	"tiles":     "star tilework and a lantern: Middle Eastern and Mediterranean places",
	"columns":   "a classical arcade: law, finance, institutions",
	"houses":    "a street of houses: property, builders, community",
	"interface": "windows of code and charts: software, data",
	"sound":     "a record and sound bars: music, podcasts, festivals",
	"track":     "running lanes, weights and a stopwatch: gyms, sport",
	"books":     "books and pencils: schools, tutors, writers",
	"dental":    "a tooth: dentists",
	"care":      "a heart and pulse: doctors, clinics, care",
	"paws":      "dogs and cats: vets, groomers, pets",
	"shapes":    "bold geometry: studios, portfolios, children, anything else",
}

// Subject is one thing that artwork can show.
type Subject string

// SiteSubjects lists the subjects of the motifs that have several, in the order of the artwork's variants.
var SiteSubjects = map[Motif][]Subject{
	"botanical": {"monstera", "snake plant", "pilea", "palm", "rubber plant", "cactus"},
	"pottery":   {"vase", "bowl", "flask", "gourd", "mug"},
	"bottles":   {"wine bottle", "wine glass", "spirits", "beer"},
	"coffee":    {"cup", "moka pot", "beans", "takeaway cup"},
	"bakery":    {"loaf", "baguette", "croissant", "cake"},
	"table":     {"salad", "soup", "pasta", "pizza"},
	"salon":     {"scissors", "lotion", "jar", "mirror"},
	"tools":     {"toolbox", "paint", "tap"},
	"track":     {"barbell", "kettlebell", "stopwatch"},
	"interface": {"code", "chart", "checklist"},
	"camera":    {"camera", "print"},
	"paws":      {"dog", "cat"},
}

// Find gives the subject's motif and its place among that motif's subjects.
func (s Subject) Find() (motif Motif, index int, ok bool) {
	for motif, subjects := range SiteSubjects {
		if index := slices.Index(subjects, s); index >= 0 {
			return motif, index, true
		}
	}
	return "", 0, false
}

// Icon is the name of a Lucide icon.
type Icon string

// SiteIcons are the icons on offer.
var SiteIcons = []Icon{
	"activity", "award", "baby", "bed", "beer", "bike", "book-open", "briefcase", "building", "cake", "calendar",
	"camera", "car", "chart-line", "check", "chef-hat", "clock", "cloud", "code", "coffee", "compass", "cpu",
	"credit-card", "croissant", "database", "droplet", "dumbbell", "file-text", "flame", "flower", "gem", "gift",
	"git-branch", "globe", "graduation-cap", "hammer", "handshake", "heart", "heart-pulse", "house", "key-round",
	"landmark", "layers", "leaf", "lightbulb", "lock", "mail", "map-pin", "message-circle", "mic", "moon", "mountain",
	"music", "package", "paintbrush", "palette", "paw-print", "pen-tool", "phone", "plane", "plug", "recycle", "rocket",
	"ruler", "scale", "scissors", "search", "shield-check", "shirt", "shopping-bag", "smile", "sparkles", "sprout",
	"star", "stethoscope", "sun", "target", "terminal", "ticket", "train-front", "truck", "users", "utensils", "waves",
	"wheat", "wifi", "wine", "wrench", "zap",
}

// BusinessType is a schema.org type.
type BusinessType string

// BusinessTypes are the types on offer. The first is the default.
var BusinessTypes = []BusinessType{
	"Organization", "LocalBusiness", "Person", "Store", "Restaurant", "CafeOrCoffeeShop", "Bakery", "BarOrPub",
	"Dentist", "MedicalClinic", "VeterinaryCare", "LegalService", "FinancialService", "RealEstateAgent",
	"HomeAndConstructionBusiness", "HealthAndBeautyBusiness", "SportsActivityLocation", "LodgingBusiness",
	"EducationalOrganization", "NGO", "MusicGroup", "WebSite",
}

// JSONSchema lists the kinds.
func (SectionKind) JSONSchema() *jsonschema.Schema {
	return oneOf(slices.Sorted(maps.Keys(SiteLayouts)))
}

// JSONSchema lists the motifs.
func (Motif) JSONSchema() *jsonschema.Schema { return oneOf(slices.Sorted(maps.Keys(SiteMotifs))) }

// JSONSchema lists the subjects.
func (Subject) JSONSchema() *jsonschema.Schema {
	return oneOf(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(SiteSubjects))...))))
}

// JSONSchema lists the icons.
func (Icon) JSONSchema() *jsonschema.Schema { return oneOf(SiteIcons) }

// JSONSchema lists the types.
func (BusinessType) JSONSchema() *jsonschema.Schema { return oneOf(BusinessTypes) }

func oneOf[T ~string](names []T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, name := range names {
		schema.Enum = append(schema.Enum, string(name))
	}
	return schema
}

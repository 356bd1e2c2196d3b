package spec

// Draft is the built-in planner's page while its design awaits approval. It is built as it stands.
type Draft struct {
	Site Site `json:"site"`
	// Pictures names each attached image, whether the page shows it or not.
	Pictures []string `json:"pictures,omitempty"`
	// Unread are the owner's words that had no effect.
	Unread []string `json:"unread,omitempty"`
	// News is what the latest revision did.
	News string `json:"news,omitempty"`
}

// Details are what a Draft says of the business, as fields that the owner can correct. An empty one is left off the page.
type Details struct {
	Name        string  `json:"name"`
	Headline    string  `json:"headline"`
	Intro       string  `json:"intro,omitempty" doc:"The line under the headline."`
	About       string  `json:"about,omitempty"`
	Address     string  `json:"address,omitempty"`
	Phone       string  `json:"phone,omitempty"`
	Email       string  `json:"email,omitempty"`
	ContactForm bool    `json:"contactForm,omitempty"`
	Hours       []Hours `json:"hours,omitempty"`
	Lists       []List  `json:"lists,omitempty"`
	Photos      []Photo `json:"photos,omitempty"`
}

// Hours is one line of opening hours.
type Hours struct {
	Days  string `json:"days"`
	Times string `json:"times"`
}

// List is a section's items, such as a menu. Without any, a section that was asked for keeps its marked samples.
type List struct {
	Section string     `json:"section,omitempty" doc:"The section's id. Without one, the items make a new section."`
	Heading string     `json:"heading"`
	Items   []ListItem `json:"items,omitempty"`
}

// ListItem is the words of an Item.
type ListItem struct {
	Title  string `json:"title"`
	Value  string `json:"value,omitempty" doc:"A price or a time."`
	Text   string `json:"text,omitempty"`
	Detail string `json:"detail,omitempty"`
	Group  string `json:"group,omitempty" doc:"The course or the day that it stands under."`
}

// Where a Photo goes.
const (
	PhotoLogo    = "logo"
	PhotoTop     = "top"
	PhotoGallery = "gallery"
	PhotoUnused  = "unused"
)

// Photo is an attached image, and its place on the page.
type Photo struct {
	Upload  string `json:"upload" doc:"The attachment's name."`
	Place   string `json:"place" enum:"logo,top,gallery,unused"`
	Caption string `json:"caption,omitempty"`
}

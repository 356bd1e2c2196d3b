package spec

import "slices"

// FirstScreen is what a model's design says and shows at the top of the main page. All of its directions share it.
type FirstScreen struct {
	Language   string   `json:"language,omitempty" jsonschema_description:"BCP 47 tag, if the page's language is not the owner's."`
	Eyebrow    string   `json:"eyebrow,omitempty" jsonschema_description:"A few words above the headline."`
	Headline   string   `json:"headline"`
	Text       string   `json:"text,omitempty" jsonschema_description:"One sentence under the headline."`
	Action     string   `json:"action,omitempty" jsonschema_description:"The main button."`
	Navigation []string `json:"navigation,omitempty" jsonschema_description:"For a site: three to five links of a word or two."`
	Motif      Motif    `json:"motif,omitempty" jsonschema_description:"For a site: what its artwork shows."`
	Photo      string   `json:"photo,omitempty" jsonschema_description:"The name of an attached photo that opens the page."`
	Logo       string   `json:"logo,omitempty" jsonschema_description:"The name of an attached logo."`
}

// Looks lists the directions. A design that offers none has its one look.
func (d Design) Looks() []DesignSpec {
	if len(d.Directions) == 0 {
		return []DesignSpec{d.DesignSpec}
	}
	return d.Directions
}

// Chosen is the number, from 1, of the direction that would be built.
func (d Design) Chosen() int { return 1 + max(0, slices.Index(d.Directions, d.DesignSpec)) }

// Settled is the brief without the directions that were passed over, for whoever builds or revises it.
func (b Brief) Settled() Brief {
	if b.Design != nil {
		b.Design = new(*b.Design)
		b.Design.Directions = nil
	}
	return b
}

// Shape makes a site open as its design showed. uploads names the pictures that it may use.
func (b Brief) Shape(site *Site, uploads []string) {
	if b.Design == nil || len(site.Sections) == 0 {
		return
	}
	look, screen := b.Design.DesignSpec, b.Design.FirstScreen
	site.Theme, site.Palette, site.Sections = look.Style, look.Palette, slices.Clone(site.Sections)
	site.Look = nil
	if look.Look != (Look{}) {
		site.Look = &look.Look
	}
	if screen != nil && site.Sections[0].Kind != SectionHero {
		site.Sections = slices.Insert(site.Sections, 0, Section{ID: freeID(*site, "top"), Kind: SectionHero})
	}
	if hero := &site.Sections[0]; hero.Kind == SectionHero && look.HeroLayout != "" {
		hero.Layout = look.HeroLayout
	}
	if screen != nil {
		site.Name = b.Plan.Name
		screen.putOn(site, uploads)
	}
}

func (s FirstScreen) putOn(site *Site, uploads []string) {
	hero := &site.Sections[0]
	hero.Eyebrow, hero.Heading, hero.Text = s.Eyebrow, s.Headline, s.Text
	if s.Action != "" && len(hero.Actions) > 0 {
		hero.Actions = slices.Clone(hero.Actions)
		hero.Actions[0].Label = s.Action
	}
	if s.Motif != "" {
		site.Motif = s.Motif
	}
	if slices.Contains(uploads, s.Logo) {
		site.Logo = s.Logo
	}
	switch image := hero.Image; {
	case slices.Contains(uploads, s.Photo) && (image == nil || image.Upload != s.Photo):
		hero.Image = &Image{Upload: s.Photo}
	case image != nil: // without a motif or subject of its own, its artwork is the one that was shown
		hero.Image = &Image{Upload: image.Upload, Query: image.Query, Alt: image.Alt}
	}
}

func freeID(site Site, id string) string {
	for slices.ContainsFunc(site.Sections, func(section Section) bool { return section.ID == id }) {
		id += "-1"
	}
	return id
}

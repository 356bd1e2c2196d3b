package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Unnamed stands in for a name that the owner has not given.
const Unnamed = "Your name here"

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
	Summary     string  `json:"summary,omitempty" doc:"What it is and where, such as Bakery in Leeds."`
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
	Section string      `json:"section,omitempty" doc:"The section's id. Without one, the items make a new section."`
	Kind    SectionKind `json:"kind,omitempty" doc:"Only for reading."`
	Heading string      `json:"heading"`
	Items   []ListItem  `json:"items,omitempty"`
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

// Clean trims what was typed and drops empty rows. Its error says, in the form's own words, what else is wrong.
func (d *Details) Clean(pictures []string) error {
	oneLine := func(texts ...*string) {
		for _, text := range texts {
			*text = strings.Join(strings.Fields(*text), " ")
		}
	}
	oneLine(&d.Name, &d.Summary, &d.Headline, &d.Intro, &d.Address, &d.Phone, &d.Email)
	d.About = strings.TrimSpace(strings.ReplaceAll(d.About, "\r\n", "\n"))
	var problem error
	if d.Email != "" && !emailPattern.MatchString(d.Email) {
		problem = fmt.Errorf("“%s” is not an email address", d.Email)
	}
	for i := range d.Hours {
		line := &d.Hours[i]
		if oneLine(&line.Days, &line.Times); line.Days == "" && line.Times != "" {
			problem = cmp.Or(problem, fmt.Errorf("the hours “%s” need their days", line.Times))
		}
	}
	d.Hours = slices.DeleteFunc(d.Hours, func(line Hours) bool { return line == Hours{} })
	for i := range d.Lists {
		list := &d.Lists[i]
		oneLine(&list.Heading)
		for j := range list.Items {
			item := &list.Items[j]
			item.Text = strings.TrimSpace(item.Text)
			if oneLine(&item.Title, &item.Value, &item.Detail, &item.Group); item.Title == "" && item.Value+item.Text+item.Detail != "" {
				problem = cmp.Or(problem, fmt.Errorf("item %d of %s needs a name", j+1, list.Heading))
			}
		}
		list.Items = slices.DeleteFunc(list.Items, func(item ListItem) bool { return item.Title == "" })
	}
	taken := map[string]bool{}
	for i := range d.Photos {
		photo := &d.Photos[i]
		if oneLine(&photo.Caption); !slices.Contains(pictures, photo.Upload) {
			problem = cmp.Or(problem, fmt.Errorf("no attached picture is named “%s”", photo.Upload))
		} else if taken[photo.Place] {
			problem = cmp.Or(problem, errors.New("only one picture can be the logo, and only one can be at the top"))
		}
		taken[photo.Place] = photo.Place == PhotoLogo || photo.Place == PhotoTop
	}
	return problem
}

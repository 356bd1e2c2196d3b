package offline

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/spec"
)

// listKinds are the sections whose items are words alone.
var listKinds = []spec.SectionKind{
	spec.SectionFeatures, spec.SectionProducts, spec.SectionMenu, spec.SectionPricing, spec.SectionSteps, spec.SectionTeam,
	spec.SectionTestimonials, spec.SectionFigures, spec.SectionFAQ, spec.SectionSchedule,
}

// Details are the fields of a brief's draft. A placeholder is an empty field.
func Details(brief spec.Brief) spec.Details {
	p := page{Site: brief.Draft.Site, trade: identify(brief).trade}
	return p.details(brief.Draft.Pictures)
}

// Correct makes a brief's draft say exactly what the details do. Its look stays. An error is a refusal for the user.
func Correct(brief spec.Brief, details spec.Details) (spec.Brief, error) {
	draft := *brief.Draft
	if err := details.Clean(draft.Pictures); err != nil {
		return brief, refusal.New(http.StatusUnprocessableEntity, "%v", err)
	}
	p := page{Site: Site(brief, nil), trade: identify(brief).trade}
	p.correct(details)
	p.finish()
	if err := p.Validate(); err != nil {
		return brief, refusal.New(http.StatusUnprocessableEntity, "these details do not make a page: %v", err)
	}
	draft.Site, draft.News = p.Site, ""
	draft.Unread = slices.DeleteFunc(slices.Clone(draft.Unread), func(text string) bool { return strings.Contains(details.About, text) })
	brief = withDraft(brief, draft)
	described, err := Design(brief)
	described.DesignSpec, described.Directions = brief.Design.DesignSpec, brief.Design.Directions
	brief.Design = &described
	return brief, err
}

func (p *page) details(pictures []string) spec.Details {
	stated := func(fact *spec.Fact) string {
		if fact == nil || fact.Placeholder {
			return ""
		}
		return fact.Text
	}
	hero := p.Sections[0]
	d := spec.Details{
		Summary: hero.Eyebrow, Headline: hero.Heading, Intro: hero.Text, Address: stated(p.Address), Phone: stated(p.Phone),
		Email: stated(p.Email), ContactForm: p.first(spec.SectionContact) > 0, Photos: p.photos(pictures),
	}
	if p.Name != spec.Unnamed {
		d.Name = p.Name
	}
	if at := p.first(spec.SectionAbout); at > 0 && !p.Sections[at].Placeholder {
		d.About = p.Sections[at].Text
	}
	if at := p.first(spec.SectionHours); at > 0 {
		for _, item := range ownItems(p.Sections[at]) {
			d.Hours = append(d.Hours, spec.Hours{Days: item.Title, Times: item.Value})
		}
	}
	for _, section := range p.Sections {
		if slices.Contains(listKinds, section.Kind) {
			d.Lists = append(d.Lists, listOf(section))
		}
	}
	if !slices.ContainsFunc(p.Sections, func(s spec.Section) bool { return listsPrices(s) || s.Kind == spec.SectionFeatures }) {
		d.Lists = slices.Insert(d.Lists, 0, spec.List{Section: p.freeID(p.trade.Offer), Heading: p.trade.Offer})
	}
	return d
}

func listOf(section spec.Section) spec.List {
	list := spec.List{Section: section.ID, Kind: section.Kind, Heading: section.Heading}
	for _, item := range section.Items {
		if item.Text == unanswered {
			list.Items = append(list.Items, spec.ListItem{Title: item.Title})
		} else if !item.Placeholder {
			list.Items = append(list.Items, spec.ListItem{
				Title: item.Title, Value: item.Value, Text: item.Text, Detail: item.Detail, Group: item.Group,
			})
		}
	}
	return list
}

// withBlanksFrom fills in the fields that are empty.
func withBlanksFrom(d, other spec.Details) spec.Details {
	d.Name, d.Headline, d.Intro = cmp.Or(d.Name, other.Name), cmp.Or(d.Headline, other.Headline), cmp.Or(d.Intro, other.Intro)
	d.Address, d.Phone, d.Email = cmp.Or(d.Address, other.Address), cmp.Or(d.Phone, other.Phone), cmp.Or(d.Email, other.Email)
	d.ContactForm = d.ContactForm || other.ContactForm
	if d.Hours == nil {
		d.Hours = other.Hours
	}
	if d.Lists == nil {
		d.Lists = other.Lists
	}
	return d
}

// correct changes only what differs, so that a section that was asked for keeps its samples until it has content.
func (p *page) correct(d spec.Details) {
	was := p.details(p.UploadNames())
	p.rename(cmp.Or(d.Name, spec.Unnamed))
	// Wording that was left alone follows the name.
	if d.Headline != was.Headline {
		p.Sections[0].Heading = cmp.Or(d.Headline, p.Name)
	}
	if d.Intro != was.Intro {
		p.Sections[0].Text = d.Intro
	}
	p.Sections[0].Eyebrow, p.Footer.Tagline = d.Summary, d.Summary
	p.Phone, p.Email = fact(d.Phone), fact(d.Email)
	// A field's section comes with its first content, and goes with its last.
	set := func(key string, changed, wanted bool, fill func(at int)) {
		if at := p.first(topicByKey(key).Kind); changed && wanted {
			fill(p.ensure(key))
		} else if changed && at > 0 {
			p.drop(at)
		}
	}
	set(keyAbout, d.About != was.About, d.About != "", func(at int) { p.Sections[at].Text, p.Sections[at].Placeholder = d.About, false })
	set(keyHours, !slices.Equal(d.Hours, was.Hours), len(d.Hours) > 0, func(at int) { p.fill(at, hoursItems(d.Hours)) })
	set(keyLocation, (d.Address == "") != (was.Address == ""), d.Address != "", func(int) {})
	set(keyContact, d.ContactForm != was.ContactForm, d.ContactForm, func(int) {})
	if d.Address != was.Address {
		p.Address = fact(d.Address)
	}
	p.correctLists(was.Lists, d.Lists)
	p.showPhotos(d.Photos)
}

func (p *page) correctLists(was, lists []spec.List) {
	for _, old := range was {
		if len(old.Items) > 0 && !slices.ContainsFunc(lists, func(l spec.List) bool { return l.Section == old.Section && len(l.Items) > 0 }) {
			p.drop(p.index(old.Section))
		}
	}
	for _, list := range lists {
		var items []spec.Item
		for _, item := range list.Items {
			items = append(items, spec.Item{Title: item.Title, Value: item.Value, Text: item.Text, Detail: item.Detail, Group: item.Group})
		}
		at := p.index(list.Section)
		if at < 0 || !slices.Contains(listKinds, p.Sections[at].Kind) {
			if items == nil {
				continue
			}
			at, list.Section = p.usualPlace(topicByKey(keyOffer)), p.freeID(cmp.Or(list.Section, list.Heading))
			p.add(topicByKey(keyOffer), list.Heading, at)
			p.Sections[at].ID = list.Section
		}
		p.setHeading(at, cmp.Or(list.Heading, p.Sections[at].Heading))
		p.fill(at, items)
	}
}

func hoursItems(lines []spec.Hours) (items []spec.Item) {
	for _, line := range lines {
		items = append(items, spec.Item{Title: line.Days, Value: line.Times})
	}
	return items
}

func fact(text string) *spec.Fact {
	if text == "" {
		return nil
	}
	return &spec.Fact{Text: text}
}

// photos says where each of the pictures is.
func (p *page) photos(pictures []string) (photos []spec.Photo) {
	var gallery []spec.Item
	if at := p.first(spec.SectionGallery); at > 0 {
		gallery = p.Sections[at].Items
	}
	for _, name := range pictures {
		photo, top := spec.Photo{Upload: name, Place: spec.PhotoUnused}, p.Sections[0].Image
		switch at := slices.IndexFunc(gallery, func(item spec.Item) bool { return item.Image != nil && item.Image.Upload == name }); {
		case name == p.Logo:
			photo.Place = spec.PhotoLogo
		case top != nil && name == top.Upload:
			photo.Place, photo.Caption = spec.PhotoTop, top.Alt
		case at >= 0:
			photo.Place, photo.Caption = spec.PhotoGallery, gallery[at].Title
		}
		if photo.Caption == p.Name { // It has none of its own.
			photo.Caption = ""
		}
		photos = append(photos, photo)
	}
	return photos
}

// placePictures adds pictures to those that are placed. Unless told where, a logo goes in the header and the first photo at the top.
func placePictures(placed []spec.Photo, pictures []string, told string) []spec.Photo {
	for _, name := range pictures {
		placed = slices.DeleteFunc(placed, func(photo spec.Photo) bool { return photo.Upload == name })
		free := func(place string) bool {
			return !slices.ContainsFunc(placed, func(photo spec.Photo) bool { return photo.Place == place })
		}
		photo := spec.Photo{Upload: name, Place: spec.PhotoGallery}
		switch isLogo := strings.Contains(strings.ToLower(name), "logo"); {
		case (isLogo || told == spec.PhotoLogo) && free(spec.PhotoLogo):
			photo.Place = spec.PhotoLogo
		case isLogo:
			photo.Place = spec.PhotoUnused
		case told != spec.PhotoGallery && free(spec.PhotoTop):
			photo.Place = spec.PhotoTop
		}
		placed = append(placed, photo)
	}
	return placed
}

// showPhotos makes a draft show these pictures and no others.
func (p *page) showPhotos(photos []spec.Photo) {
	var gallery []spec.Item
	p.Logo, p.Sections[0].Image = "", p.image("")
	for _, photo := range photos {
		switch item := p.photoItem(photo.Upload, photo.Caption); photo.Place {
		case spec.PhotoLogo:
			p.Logo = photo.Upload
		case spec.PhotoTop:
			p.Sections[0].Image = item.Image
		case spec.PhotoGallery:
			gallery = append(gallery, item)
		}
	}
	if at := p.first(spec.SectionGallery); gallery != nil {
		at = p.ensure(keyGallery)
		p.Sections[at].Items, p.Sections[at].Placeholder, p.Sections[at].Layout = gallery, false, "grid"
	} else if at > 0 && !p.Sections[at].Placeholder {
		p.drop(at)
	}
}

// photoItem captions a picture by its file's name, unless a camera gave it that.
func (p *page) photoItem(upload, caption string) spec.Item {
	name := strings.Join(words(strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimSuffix(upload, path.Ext(upload)))), " ")
	if allIn(name, wordSet("image photo picture img")) || strings.ContainsAny(name, "0123456789") {
		name = p.Name
	}
	caption = cmp.Or(caption, capitalise(name))
	return spec.Item{Title: caption, Image: &spec.Image{Upload: upload, Alt: caption}}
}

package spec

import (
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
)

// The limits of one site.
const (
	MaxSections     = 100
	MaxSectionItems = 300
	MaxTextBytes    = 50_000
)

var (
	sectionIDPattern = regexp.MustCompile(`^[a-z][a-z0-9-]{0,63}$`)
	hexColorPattern  = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
	emailPattern     = regexp.MustCompile(`^[^\s@<>()?&,;:"]+@[^\s@<>()?&,;:"]+\.[^\s@<>()?&,;:"]+$`)
	telPattern       = regexp.MustCompile(`^\+?[0-9().\- ]*[0-9][0-9().\- ]*$`)

	// These blocks are nothing without items.
	listKinds = []SectionKind{
		SectionFeatures, SectionProducts, SectionMenu, SectionPricing, SectionGallery, SectionSteps, SectionTeam,
		SectionTestimonials, SectionFigures, SectionFAQ, SectionSchedule, SectionHours,
	}
)

// IsSectionID reports whether a section can have this id.
func IsSectionID(id string) bool { return sectionIDPattern.MatchString(id) }

// NeedsItems reports whether a section of this kind must have any.
func (k SectionKind) NeedsItems() bool { return slices.Contains(listKinds, k) }

// Validate names the first colour that is not #rrggbb.
func (p Palette) Validate() error {
	for _, color := range []string{p.Primary, p.Secondary, p.Accent, p.Background, p.Foreground, p.Muted} {
		if !hexColorPattern.MatchString(color) {
			return fmt.Errorf("the palette colour %q is not of the form #rrggbb", color)
		}
	}
	return nil
}

// Validate lists everything that keeps the site from being generated, worded so that a model can repair it.
func (s Site) Validate() error {
	if len(s.Sections) == 0 || len(s.Sections) > MaxSections {
		return fmt.Errorf("a site has 1 to %d sections, not %d", MaxSections, len(s.Sections))
	}
	check := siteCheck{ids: map[string]bool{}, problems: []error{s.Palette.Validate(), s.Look.Validate()}}
	check.texts("site", reflect.ValueOf(s))
	check.required("name", s.Name)
	check.required("title", s.Title)
	check.required("description", s.Description)
	if tag, err := language.Parse(s.Language); err != nil || tag == language.Und {
		check.failf("language: %q is not a BCP 47 tag such as en or pt-BR", s.Language)
	}
	if s.BusinessType != "" && !slices.Contains(BusinessTypes, s.BusinessType) {
		check.failf("businessType: %q is unknown", s.BusinessType)
	}
	check.motif("motif", s.Motif)
	if s.Email != nil && !s.Email.Placeholder && !emailPattern.MatchString(s.Email.Text) {
		check.failf("email: %q is not an email address", s.Email.Text)
	}
	labels := reflect.ValueOf(s.Labels)
	for i := range labels.NumField() {
		check.required("labels."+jsonName(labels.Type().Field(i)), labels.Field(i).String())
	}
	for _, section := range s.Sections {
		check.section(section)
	}
	for _, link := range s.Links() {
		check.link(*link)
	}
	return errors.Join(check.problems...)
}

type siteCheck struct {
	ids      map[string]bool
	problems []error
}

func (c *siteCheck) failf(format string, values ...any) {
	c.problems = append(c.problems, fmt.Errorf(format, values...))
}

func (c *siteCheck) required(where, text string) {
	if strings.TrimSpace(text) == "" {
		c.failf("%s is empty", where)
	}
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// texts checks every string under value.
func (c *siteCheck) texts(where string, value reflect.Value) {
	value = reflect.Indirect(value)
	switch value.Kind() {
	case reflect.String:
		if text := value.String(); len(text) > MaxTextBytes {
			c.failf("%s is longer than %d bytes", where, MaxTextBytes)
		} else if !utf8.ValidString(text) || strings.ContainsFunc(text, isControlCode) {
			c.failf("%s holds a control character or is not UTF-8", where)
		}
	case reflect.Slice:
		for i := range value.Len() {
			c.texts(fmt.Sprintf("%s[%d]", where, i), value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			c.texts(where+"."+jsonName(value.Type().Field(i)), value.Field(i))
		}
	default:
	}
}

func isControlCode(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\n\r\t", r) }

func (c *siteCheck) motif(where string, motif Motif) {
	if _, ok := SiteMotifs[motif]; !ok {
		c.failf("%s: the motif %q is unknown", where, motif)
	}
}

func (c *siteCheck) image(where string, image *Image) {
	if image == nil {
		return
	}
	if image.Motif != "" {
		c.motif(where, image.Motif)
	}
	if _, _, ok := image.Subject.Find(); !ok && image.Subject != "" {
		c.failf("%s: the subject %q is unknown", where, image.Subject)
	}
}

func (c *siteCheck) section(section Section) {
	where := fmt.Sprintf("section %q", section.ID)
	if !IsSectionID(section.ID) {
		c.failf("%s: an id is up to 64 lower-case ASCII letters, digits and hyphens, and starts with a letter", where)
	}
	if c.ids[section.ID] {
		c.failf("%s: another section has this id", where)
	}
	c.ids[section.ID] = true
	if layouts, ok := SiteLayouts[section.Kind]; !ok {
		c.failf("%s: the kind %q is unknown", where, section.Kind)
	} else if section.Layout != "" && !slices.Contains(layouts, section.Layout) {
		c.failf("%s: the layouts of %s are %s", where, section.Kind, strings.Join(layouts, ", "))
	}
	c.required(where+": heading", section.Heading)
	c.image(where, section.Image)
	if len(section.Items) == 0 && section.Kind.NeedsItems() {
		c.failf("%s: a %s section needs items", where, section.Kind)
	}
	if len(section.Items) > MaxSectionItems {
		c.failf("%s: it has more than %d items", where, MaxSectionItems)
	}
	for _, item := range section.Items {
		c.required(where+": an item's title", item.Title)
		c.image(where, item.Image)
		if item.Icon != "" && !slices.Contains(SiteIcons, item.Icon) {
			c.failf("%s: the icon %q is unknown", where, item.Icon)
		}
	}
}

func (c *siteCheck) link(link Link) {
	c.required("a link's label", link.Label)
	if id, inPage := strings.CutPrefix(link.Href, "#"); inPage {
		if !c.ids[id] {
			c.failf("link %q: no section has the id %q", link.Label, id)
		}
	} else if !isOutsideAddress(link.Href) {
		c.failf("link %q: %q is not #section-id or a valid https:, http:, mailto: or tel: address", link.Label, link.Href)
	}
}

func isOutsideAddress(href string) bool {
	address, err := url.Parse(href)
	if err != nil {
		return false
	}
	switch address.Scheme {
	case "https", "http":
		return address.Hostname() != "" && address.User == nil
	case "mailto":
		return emailPattern.MatchString(address.Opaque)
	case "tel":
		return telPattern.MatchString(address.Opaque)
	}
	return false
}

// Links points to every link of the site.
func (s Site) Links() []*Link {
	links := []*Link{s.Action}
	for _, section := range s.Sections {
		for i := range section.Actions {
			links = append(links, &section.Actions[i])
		}
		for _, item := range section.Items {
			links = append(links, item.Link)
		}
	}
	for i := range s.Footer.Links {
		links = append(links, &s.Footer.Links[i])
	}
	return slices.DeleteFunc(links, func(link *Link) bool { return link == nil })
}

// Placeholders lists what the owner has yet to supply, in the site's own words.
func (s Site) Placeholders() []string {
	var list []string
	if s.Name == Unnamed {
		list = append(list, s.Labels.Name+": "+s.Name)
	}
	labels := []string{s.Labels.Email, s.Labels.Phone, s.Labels.Address}
	for i, fact := range []*Fact{s.Email, s.Phone, s.Address} {
		if fact != nil && fact.Placeholder {
			list = append(list, labels[i]+": "+fact.Text)
		}
	}
	for _, section := range s.Sections {
		var titles []string
		for _, item := range section.Items {
			if item.Placeholder {
				titles = append(titles, item.Title)
			}
		}
		if len(titles) > 0 {
			list = append(list, section.Heading+": "+strings.Join(titles, ", "))
		} else if section.Placeholder {
			list = append(list, section.Heading)
		}
	}
	for _, link := range s.Links() {
		if entry := link.Label + ": " + link.Href; link.Placeholder && !slices.Contains(list, entry) {
			list = append(list, entry)
		}
	}
	return list
}

// UploadNames lists the uploads that the site refers to.
func (s Site) UploadNames() []string {
	names := []string{s.Logo}
	add := func(image *Image) {
		if image != nil {
			names = append(names, image.Upload)
		}
	}
	for _, section := range s.Sections {
		add(section.Image)
		for _, item := range section.Items {
			add(item.Image)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

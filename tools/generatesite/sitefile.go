package generatesite

import (
	"cmp"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/width"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/generatesite/artwork"
)

const socialCardPath = "/social.png"

var plainPhoneNumber = regexp.MustCompile(`^\(?\+?[0-9][0-9 ()./\-–]{2,24}$`)

// writeSiteFiles adds what belongs to no one section: site.ts, the favicon and the picture for link previews.
func writeSiteFiles(tree spec.Tree, site spec.Site, pictures *pictures) (err error) {
	if pictures.firstPhoto == "" {
		tree["public"+socialCardPath], err = artwork.SocialCard(site.Palette)
		if err != nil {
			return err
		}
	}
	ground := colour.Hex(site.Palette.Primary)
	icon := map[string]any{"Ground": ground, "Ink": ground.Opposite(), "Letter": initial(site.Name)}
	tree["public/icon.svg"], err = render("icon.svg.tmpl", icon)
	if err != nil {
		return err
	}
	tree["site.ts"], err = render("site.ts.tmpl", map[string]string{
		"Site":   literal(siteObject(site, pictures), "", lineWidth),
		"Head":   literal(headObject(site, cmp.Or(pictures.firstPhoto, socialCardPath)), "", lineWidth),
		"Labels": literal(labelsObject(site.Labels), "", lineWidth),
	})
	return err
}

func initial(name string) string {
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return string(unicode.ToUpper(r))
		}
	}
	return ""
}

func siteObject(site spec.Site, pictures *pictures) object {
	var navigation list
	for _, section := range site.Sections {
		if strings.TrimSpace(section.NavLabel) != "" {
			// From the root, so that it also works on the page for unknown addresses.
			navigation = append(navigation, linkObject(spec.Link{Label: section.NavLabel, Href: "/#" + section.ID}))
		}
	}
	fromRoot := func(link spec.Link) object {
		if strings.HasPrefix(link.Href, "#") {
			link.Href = "/" + link.Href
		}
		return linkObject(link)
	}
	var action object
	if site.Action != nil {
		action = fromRoot(*site.Action)
	}
	footer := objectOf(
		field{"tagline", site.Footer.Tagline},
		field{"note", site.Footer.Note},
		field{"links", listOf(site.Footer.Links, fromRoot)},
		field{"credits", pictures.credits()},
	)
	return append(objectOf(
		field{"name", site.Name},
		field{"logo", pictures.upload(site.Logo)},
		field{"email", factObject(site.Email, func(address string) string { return "mailto:" + url.PathEscape(address) })},
		field{"phone", factObject(site.Phone, PhoneLink)},
		field{"address", factObject(site.Address, mapLink)},
		field{"action", action},
	), field{"navigation", navigation}, field{"footer", footer})
}

func factObject(fact *spec.Fact, link func(string) string) object {
	switch {
	case fact == nil:
		return nil
	case fact.Placeholder:
		return object{{"text", fact.Text}, {"placeholder", true}}
	}
	return objectOf(field{"text", fact.Text}, field{"href", link(fact.Text)})
}

// PhoneLink is empty for anything but one plain number, since a wrong link is worse than none.
func PhoneLink(number string) string {
	number = width.Fold.String(strings.TrimSpace(number))
	if !plainPhoneNumber.MatchString(number) {
		return ""
	}
	if strings.HasPrefix(number, "+") {
		number = strings.Replace(number, "(0)", "", 1) // dialled only from within the country
	}
	return "tel:" + strings.Map(func(r rune) rune {
		if r == '+' || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, number)
}

func mapLink(address string) string {
	return "https://www.google.com/maps/search/?api=1&query=" + url.QueryEscape(strings.Join(strings.Fields(address), " "))
}

func isRightToLeft(tag string) bool { return starter.Direction(tag) == "rtl" }

func headObject(site spec.Site, image string) object {
	given := func(fact *spec.Fact) string {
		if fact == nil || fact.Placeholder {
			return ""
		}
		return fact.Text
	}
	data := objectOf(
		field{"@context", "https://schema.org"},
		field{"@type", string(cmp.Or(site.BusinessType, spec.BusinessTypes[0]))},
		field{"name", site.Name},
		field{"description", site.Description},
	)
	if site.BusinessType != "WebSite" {
		data = append(data, objectOf(
			field{"email", given(site.Email)}, field{"telephone", given(site.Phone)}, field{"address", given(site.Address)},
		)...)
	}
	return object{
		{"language", language.Make(site.Language).String()}, {"direction", starter.Direction(site.Language)}, {"title", site.Title},
		{"description", site.Description},
		{"image", image}, {"structuredData", data},
	}
}

func labelsObject(labels spec.Labels) object {
	var fields object
	value := reflect.ValueOf(labels)
	for i := range value.NumField() {
		fields = append(fields, field{value.Type().Field(i).Tag.Get("json"), value.Field(i).String()})
	}
	return fields
}

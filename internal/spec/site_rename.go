package spec

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Rename gives the site a name, and changes each mention of an old one but those within the passages to keep.
// Contact details and the addresses of links stay. So do items' titles and links' labels that hold a name of one word
// among others, since that may be an ordinary word.
func (s *Site) Rename(old, name string, keep ...string) {
	s.Name = name
	if old == "" || old == name {
		return
	}
	prose, titles := s.mentions()
	keep = append(slices.Clone(keep), name)
	for _, title := range titles {
		if *title == old || len(strings.Fields(old)) > 1 {
			prose = append(prose, title)
		}
	}
	for _, text := range prose {
		*text = renamedIn(*text, old, name, keep)
	}
}

// mentions points to the texts that may name the site.
func (s *Site) mentions() (prose, titles []*string) {
	prose = []*string{&s.Title, &s.Description, &s.Footer.Tagline, &s.Footer.Note}
	addAlt := func(image *Image) {
		if image != nil {
			prose = append(prose, &image.Alt)
		}
	}
	for i := range s.Sections {
		section := &s.Sections[i]
		prose = append(prose, &section.NavLabel, &section.Eyebrow, &section.Heading, &section.Text)
		addAlt(section.Image)
		for j := range section.Items {
			item := &section.Items[j]
			prose, titles = append(prose, &item.Text, &item.Detail), append(titles, &item.Title)
			addAlt(item.Image)
			for k := range item.Points {
				prose = append(prose, &item.Points[k])
			}
		}
	}
	for _, link := range s.Links() {
		titles = append(titles, &link.Label)
	}
	return prose, titles
}

func renamedIn(text, old, name string, keep []string) string {
	var renamed strings.Builder
	for at := 0; at < len(text); {
		kept := slices.IndexFunc(keep, func(passage string) bool {
			return strings.HasPrefix(text[at:], passage) && strings.Contains(passage, old)
		})
		switch {
		case kept >= 0:
			renamed.WriteString(keep[kept])
			at += len(keep[kept])
		case strings.HasPrefix(text[at:], old) && standsAlone(text[:at], text[at+len(old):]):
			renamed.WriteString(name)
			at += len(old)
		default:
			renamed.WriteByte(text[at])
			at++
		}
	}
	return renamed.String()
}

// standsAlone reports whether what lies between two texts is neither part of a word nor of an email or web address.
func standsAlone(before, after string) bool {
	// Chinese and Japanese put no space around a name.
	inWord := func(r rune) bool {
		return r == '@' || unicode.In(r, unicode.Letter, unicode.Digit) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, "."))
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "."))
	return !inWord(last) && !inWord(next)
}

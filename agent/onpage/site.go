package onpage

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/sitewriter"
	"github.com/eveable/eveable/tools/generatesite"
)

var (
	emptyPoint = regexp.MustCompile(`(?m)^- *$\n?`)
	blankLines = regexp.MustCompile(`\n\s*\n`)
	hasScheme  = regexp.MustCompile(`(?i)^(#|https?:|mailto:|tel:)`)
	webAddress = regexp.MustCompile(`^[\pL\pN-]+(\.[\pL\pN-]+)+(:\d+)?([/?#]\S*)?$`)
)

// siteDraft is a site's spec as edits leave it. Every change to its words and parts is one of the site writer's patches.
type siteDraft struct {
	spec.Site
	brief spec.Brief
	// numbers are those in the targets of each section's items.
	numbers map[string][]int
	// originals are the texts that the ranges of spliced refer to.
	originals map[string]string
	spliced   map[string]splices
	typed     []string
	// namedAt is how much had been typed once the name was.
	namedAt int
	uploads []spec.Upload
}

func newSiteDraft(brief spec.Brief, site spec.Site) *siteDraft {
	s := &siteDraft{
		Site: site, brief: brief, numbers: map[string][]int{}, originals: map[string]string{}, spliced: map[string]splices{},
	}
	for _, section := range site.Sections {
		s.number(section)
	}
	return s
}

func (s *siteDraft) number(section spec.Section) {
	s.numbers[section.ID] = make([]int, len(section.Items))
	for i := range section.Items {
		s.numbers[section.ID][i] = i
	}
}

func (s *siteDraft) patch(changes ...sitewriter.Change) (err error) {
	s.Site, err = sitewriter.Apply(s.Site, changes)
	if err != nil {
		return refuse("That change does not fit the site: %v.", err)
	}
	return nil
}

func set(at part, value any) sitewriter.Change {
	return sitewriter.Change{Op: "set", Path: at.path, JSON: model.JSON(value)}
}

func unmark(at part) sitewriter.Change { return set(at.below("placeholder"), false) }

func (s *siteDraft) apply(edit Edit, picture *spec.Upload) (told string, err error) {
	isPicture := edit.Target == "/logo" || strings.HasSuffix(edit.Target, "/image")
	switch {
	case edit.Op == OpText:
		return s.reword(edit.Target, edit.Text)
	case edit.Op == OpConfirm:
		return "Confirmed a placeholder", s.confirm(edit.Target)
	case edit.Op == OpPicture && isPicture:
		return "Changed a picture", s.replace(edit.Target, picture, edit.Text)
	case edit.Op == OpRemove && isPicture:
		return "Removed a picture", s.replace(edit.Target, &spec.Upload{}, "")
	case edit.Op == OpPicture:
		return "", errNoTarget
	case strings.Contains(edit.Target, "/items/"):
		return s.arrangeItem(edit)
	}
	return s.arrangeSection(edit)
}

func (s *siteDraft) field(target string) (field, bool) {
	all := s.fields()
	at := slices.IndexFunc(all, func(f field) bool { return f.target == target })
	return all[max(at, 0)], at >= 0
}

// reword takes a field's target, with "#start-end" if only a paragraph of it is meant.
func (s *siteDraft) reword(target, typed string) (told string, err error) {
	target, paragraph, isPart := strings.Cut(target, "#")
	f, found := s.field(target)
	if _, known := s.originals[target]; !known {
		s.originals[target] = f.text
	}
	if !f.multiline() {
		typed = strings.Join(strings.Fields(typed), " ")
	}
	original := s.originals[target]
	change := splice{0, len(original), typed}
	if isPart {
		_, err = fmt.Sscanf(paragraph, "%d-%d", &change.start, &change.end)
	}
	if !found || err != nil || isPart && !slices.Contains(paragraphsOf(original), [2]int{change.start, change.end}) {
		return "", errNoTarget
	}
	s.spliced[target] = s.spliced[target].with(change)
	text := s.spliced[target].in(original)
	if isPart {
		text = strings.TrimSpace(blankLines.ReplaceAllString(emptyPoint.ReplaceAllString(text, ""), "\n\n"))
	}
	if text == "" && f.required() {
		return "", refuse("%s cannot be left empty.", quoted(cmp.Or(f.text, f.label())))
	}
	s.typed = append(s.typed, typed)
	if f.role == roleName {
		s.namedAt = len(s.typed)
	}
	before := s.Site
	if err := s.patch(s.changesOf(f, text)...); err != nil {
		return "", err
	}
	if f.marked != nil && s.settles(f, before) {
		err = s.patch(unmark(*f.marked))
	}
	if old := original[change.start:change.end]; typed == "" {
		return "Removed " + quoted(old), err
	} else if old != "" {
		return "Changed " + quoted(old) + " to " + quoted(typed), err
	}
	return "Added " + quoted(typed), err
}

func (s *siteDraft) changesOf(f field, text string) (changes []sitewriter.Change) {
	switch f.role {
	case roleFact:
		fact := part{path: strings.TrimSuffix(f.path, "/text")}
		if text == "" {
			return []sitewriter.Change{set(fact, nil)}
		}
		return append(s.linksFollowing(f, text), set(fact, spec.Fact{Text: text}))
	case roleAddress:
		return []sitewriter.Change{set(f.part, addressOf(text)), unmark(part{path: strings.TrimSuffix(f.path, "/href")})}
	case roleGroup:
		for i, item := range s.Sections[f.section].Items {
			if i == f.item || item.Group == f.text && f.text != "" {
				changes = append(changes, set(s.itemPart(f.section, i).below("group"), text))
			}
		}
		return changes
	}
	return []sitewriter.Change{set(f.part, text)}
}

// addressOf completes an address as people type it.
func addressOf(typed string) string {
	switch phone := generatesite.PhoneLink(typed); {
	case hasScheme.MatchString(typed):
		return typed
	case phone != "":
		return phone
	case webAddress.MatchString(typed):
		return "https://" + typed
	case strings.Contains(typed, "@"):
		return "mailto:" + typed
	}
	return typed
}

// linksFollowing keeps a button that calls or writes to the owner from going to the old number or address.
func (s *siteDraft) linksFollowing(fact field, text string) (changes []sitewriter.Change) {
	old, now := addressOf(fact.text), addressOf(text)
	scheme := map[string]string{"/phone/text": "tel:", "/email/text": "mailto:"}[fact.target]
	if scheme == "" || !strings.HasPrefix(now, scheme) {
		return nil
	}
	fields := s.fields()
	for i, f := range fields {
		if rest, same := strings.CutPrefix(f.text, scheme); f.role == roleAddress && same && strings.EqualFold(addressOf(rest), old) {
			label := fields[i-1]
			changes = append(append(changes, s.changesOf(f, now)...), set(label.part, strings.ReplaceAll(label.text, fact.text, text)))
		}
	}
	return changes
}

// followName waits for the last edit, since it moves paragraphs. The old name stays where it was typed after the new one.
func (s *siteDraft) followName() {
	if old, renamed := s.originals["/name"]; renamed {
		s.Rename(old, s.Name, s.typed[s.namedAt:]...) // The patch that set the name has made the site a copy.
	}
}

// settles reports whether typing in a field has made its section or item the owner's own.
func (s *siteDraft) settles(f field, before spec.Site) bool {
	if f.section < 0 || f.role == roleLink || f.role == roleAddress {
		return false
	}
	typing, was, now := sitewriter.Typed(s.brief, before, s.typed), before.Sections[f.section], s.Sections[f.section]
	if f.item < 0 {
		return typing.SettlesSection(was, now)
	}
	sample, _ := sampleOf(now.Kind)
	return !sample.isIn(now.Items[f.item]) && typing.SettlesItem(now.Kind, was.Items[f.item], now.Items[f.item])
}

// confirm clears the mark of a field's part, or every mark within a section or an item but those of its links.
func (s *siteDraft) confirm(target string) error {
	target, _, _ = strings.Cut(target, "#")
	var changes []sitewriter.Change
	found := false
	for _, f := range s.fields() {
		isLink := f.role == roleLink || f.role == roleAddress
		if f.target != target && (isLink || f.section < 0 || !within(f.target, target) || !within(target, s.sectionPart(f.section).target)) {
			continue
		}
		found = true
		if f.marked != nil {
			s.typed = append(s.typed, f.text)
			if change := unmark(*f.marked); !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
		}
	}
	if !found {
		return errNoTarget
	}
	return s.patch(changes...)
}

// replace sets a picture, or with none only what it shows. An upload with no name takes the picture away.
func (s *siteDraft) replace(target string, upload *spec.Upload, alt string) error {
	if upload != nil {
		s.uploads = append(s.uploads, *upload)
	}
	if target == "/logo" {
		return s.patch(set(part{path: target}, cmp.Or(upload, &spec.Upload{Name: s.Logo}).Name))
	}
	f, found := s.field(strings.TrimSuffix(target, "image") + "text")
	if !found || f.section < 0 {
		return errNoTarget
	}
	image := s.imageAt(f.section, f.item)
	switch {
	case upload != nil && upload.Name == "":
		image = nil
	case upload != nil:
		image = &spec.Image{Upload: upload.Name, Alt: alt}
	case image != nil:
		image = new(*image)
		image.Alt = alt
	}
	return s.patch(set(part{path: strings.TrimSuffix(f.path, "text") + "image"}, image))
}

func (s *siteDraft) imageAt(section, item int) *spec.Image {
	if item < 0 {
		return s.Sections[section].Image
	}
	return s.Sections[section].Items[item].Image
}

func (s *siteDraft) finish(made *handedit.Edit) error {
	// These wait until now, since they renumber what later edits may name.
	var removals []sitewriter.Change
	for _, f := range slices.Backward(s.fields()) {
		id, inPage := strings.CutPrefix(f.text, "#")
		if _, existed := s.numbers[id]; f.role == roleAddress && inPage && existed && s.sectionAt("/sections/"+id) < 0 {
			removals = append(removals, sitewriter.Change{Op: "remove", Path: strings.TrimSuffix(f.path, "/href")})
		} else if f.role == rolePoint && f.text == "" {
			removals = append(removals, sitewriter.Change{Op: "remove", Path: f.path})
		}
	}
	if err := s.patch(removals...); err != nil {
		return err
	} else if err := s.Validate(); err != nil {
		return s.explain(err)
	}
	made.Site = &s.Site
	made.Uploads = slices.DeleteFunc(s.uploads, func(upload spec.Upload) bool { return !slices.Contains(s.UploadNames(), upload.Name) })
	// Words that were typed over again are no facts.
	fields := s.fields()
	made.Typed = append(made.Typed, slices.DeleteFunc(s.typed, func(typed string) bool {
		return typed == "" || !slices.ContainsFunc(fields, func(f field) bool { return strings.Contains(f.text, typed) })
	})...)
	return nil
}

// explain words the two faults that typing can cause for whoever typed.
func (s *siteDraft) explain(invalid error) error {
	problem, _, _ := strings.Cut(invalid.Error(), "\n")
	if strings.HasPrefix(problem, "email:") {
		return refuse("%s is not an email address.", quoted(s.Email.Text))
	}
	for _, link := range s.Links() {
		if strings.HasPrefix(problem, fmt.Sprintf("link %q: %q", link.Label, link.Href)) {
			return refuse("%s is not a web address, an email address or a phone number.", quoted(link.Href))
		}
	}
	return refuse("%s.", capital(problem))
}

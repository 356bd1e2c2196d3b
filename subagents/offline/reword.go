package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

const (
	setVerb = `(?i)^(?:(?:change|set|update|make|rename|replace) )?(?:the |our |my )?`
	becomes = `(?: (?:to say|to read|to be|should be|should say|should read|is now|to|with|is|say|read|into)|:) `
	// What a selected element may be called.
	pointers = `(?:(?:this|that) )?(?:heading|headline|title|text|wording|words|button|label|price|name|description|line|caption)|this|that|it`
)

var (
	swapping = regexp.MustCompile(`(?i)^(?:(?:change|replace|swap|rename|correct|fix) (?:the (?:words?|text|typo) )?(` + quoteMask +
		`) (?:to|with|for|into|by)|(` + quoteMask + `) should (?:be|say|read)) (` + quoteMask + `)( everywhere)?$`)
	setting = regexp.MustCompile(setVerb + `(.+?)` + becomes + `(.+?)(?: instead)?$`)
	naming  = regexp.MustCompile(`(?i)^(?:call (?:it|the site)|rename(?: it| us| the (?:site|business))?(?: to| as)?) ` +
		`(.+?)(?: instead)?$`)
	isName         = regexp.MustCompile(`^` + anyName + `$`)
	isRole         = regexp.MustCompile(`(?i)^` + roleNames + `(?: text)?$`)
	pointing       = regexp.MustCompile(`(?i)^(?:` + pointers + `)$`)
	sectionHeading = regexp.MustCompile(`^(.+) (?:heading|title)$`)
	// The ends of the paths that each word can mean.
	pointsAt = map[string]string{
		"heading": "heading title eyebrow", "headline": "heading", "title": "heading title", "button": "label", "price": "value",
		"name": "name title", "description": "text", "caption": "title",
	}
)

// swap reads `replace "old" with "new"`. Text that stands in several places is replaced only if it says "everywhere".
func (e *editor) swap(clause string) bool {
	groups := swapping.FindStringSubmatch(clause)
	if groups == nil {
		return false
	}
	old, text := e.restore(groups[1]+groups[2]), e.restore(groups[3])
	if old == e.Name && text != "" {
		e.rename(text)
		return e.did("The name is now %s.", text)
	}
	within, _, _ := strings.Cut(e.selection, "#")
	pattern, everywhere := regexp.MustCompile("(?i)"+wholeWords(old).String()), groups[4] != ""
	if items := e.titled(old, -1); len(items) == 1 && within == "" {
		within = e.itemPath(items[0]) + "/title"
	}
	places := 0
	found := e.spotsWhere(func(s spot) bool {
		count := len(pattern.FindAllString(*s.text, -1))
		if old == "" || !everywhere && !strings.HasPrefix(s.path+"/", within+"/") {
			return false
		} else if !s.echo {
			places += count
		}
		return count > 0
	})
	if len(found) == 0 {
		return e.ask("", "I could not find “%s” there.", shorten(old, maxQuotedRunes))
	} else if places > 1 && !everywhere {
		return e.ask("", "“%s” is in %d places. Select the one that you mean, or add “everywhere”.", old, places)
	}
	for _, s := range found {
		if *s.text == old {
			s.set(text)
		} else if strings.EqualFold(*s.text, old) {
			s.set(capitalise(text))
		} else {
			*s.text = replaceWords(pattern, *s.text, text)
		}
	}
	return e.did("Replaced “%s” with “%s”.", old, text)
}

// setText reads `change the headline to "..."`. Without quotation marks the words might describe a change, and not be it.
func (e *editor) setText(clause string) bool {
	target, value := "name", ""
	if groups := naming.FindStringSubmatch(clause); groups != nil && isName.MatchString(groups[1]) {
		value = groups[1]
	} else if groups := setting.FindStringSubmatch(clause); groups != nil {
		target, value = strings.ToLower(e.restore(groups[1])), groups[2]
	}
	text := e.restore(value)
	aboutName := slices.Contains([]string{"name", "business name", "site name", "shop name", strings.ToLower(e.Name)}, target)
	renames := strings.HasPrefix(strings.ToLower(clause), "rename")
	isText := isName.MatchString(value) && (isQuote.MatchString(value) || (aboutName || renames) && !allIn(value, notNames, qualities))
	section := sectionHeading.ReplaceAllString(target, "$1")
	switch {
	case text == "" || !isText:
		return false
	case e.selected && pointing.MatchString(target):
		return e.setSelected(target[strings.LastIndex(target, " ")+1:], text)
	case aboutName && len([]rune(text)) <= maxNameRunes:
		e.rename(text)
		return e.did("The name is now %s.", text)
	case isRole.MatchString(target):
		return e.setRole(isRole.FindStringSubmatch(target)[1], text) && e.did("The %s now reads “%s”.", target, text)
	case pointing.MatchString(target):
		return e.ask("", "I was not sure which text you mean. Select it in the preview first.")
	case (section != target || renames) && e.find(section) > 0:
		return e.setAt("/sections/"+e.Sections[e.find(section)].ID+"/heading", text)
	case renames && len(e.titled(target, -1)) == 1:
		return e.setAt(e.itemPath(e.titled(target, -1)[0])+"/title", text)
	}
	return false
}

func (e *editor) setSelected(word, text string) bool {
	path, paragraph, _ := strings.Cut(e.selection, "#")
	end := path[strings.LastIndex(path, "/")+1:]
	found := e.spotsWhere(func(s spot) bool { return s.path == path && (paragraph == "" || !strings.Contains(*s.text, "\n")) })
	if len(found) != 1 || pointsAt[word] != "" && !slices.Contains(strings.Fields(pointsAt[word]), end) || end == "group" {
		return e.ask("", "I was not sure which text you mean.")
	}
	return e.setAt(path, text)
}

func (e *editor) setAt(path, text string) bool {
	s := e.spotsWhere(func(s spot) bool { return s.path == path })[0]
	old := shorten(*s.text, maxQuotedRunes)
	if parts := strings.Split(path, "/"); path == "/name" {
		e.rename(text)
	} else if len(parts) == 4 && parts[3] == "heading" {
		e.setHeading(e.index(parts[2]), text)
	} else if s.set(text); old == "" {
		return e.did("Added “%s”.", text)
	}
	return e.did("“%s” now reads “%s”.", old, text)
}

var (
	repricing = regexp.MustCompile(setVerb + `(?:price (?:of|for) (?:the |an? )?)?(.+?)(?: price)?(?: (?:are now|are|costs?|now)|` +
		strings.TrimSpace(becomes) + `)? (` + priceMask + `)(?: now)?$`)
	numbers = regexp.MustCompile(`\d[\d.,]*`)
)

func (e *editor) reprice(clause string) bool {
	groups := repricing.FindStringSubmatch(clause)
	if groups == nil {
		return false
	}
	found := e.titled(e.restore(groups[1]), -1)
	if pointing.MatchString(groups[1]) {
		found = e.selectedItem("/value")
	}
	if len(found) != 1 {
		return false
	}
	item := &e.Sections[found[0][0]].Items[found[0][1]]
	if len(numbers.FindAllString(item.Value, -1)) > 1 {
		return e.ask("", "%s has more than one price.", item.Title)
	}
	item.Value = e.restore(groups[2])
	return e.did("%s is now %s.", item.Title, item.Value)
}

// selectedItem is as titled, for the item that is selected as a whole or by one of its fields.
func (e *editor) selectedItem(field string) (found [][2]int) {
	for i, section := range e.Sections {
		for j := range section.Items {
			if section.Kind != spec.SectionHours && strings.TrimSuffix(e.selection, field) == e.itemPath([2]int{i, j}) {
				found = append(found, [2]int{i, j})
			}
		}
	}
	return found
}

package offline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

// Message is what the owner sent to change a page.
type Message struct {
	Text string
	// Context may tell of a selected element.
	Context string
	// It can mean these by "this photo" and "the new menu". If they are Attached to it, it must.
	Pictures  []string
	Documents []spec.Material
	Attached  bool
}

// UnsureError is a change that was not made, since it might have been the wrong one. Its text is for the user.
type UnsureError struct {
	Reason string
	// Place is where the on-page editor should open. It may be empty.
	Place string
}

func (e *UnsureError) Error() string { return e.Reason }

var (
	nextClause = regexp.MustCompile(`(?i)(?:[,;]|,? (?:and|but|then))+ (?:also |please )?((?:add|remove|delete|get rid of|change|replace|` +
		`rename|call it|set|update|make|use|move|put|switch|try)\b)`)
	politeness = regexp.MustCompile(`(?i)^(?:(?:please|pls|and|now|then|actually|just|ok|okay|hi|thanks|sorry|oops|(?:can|could|would) ` +
		`(?:you|we)|let['’]s|(?:i|we)(?: want|['’]d like| would like| need) (?:you )?to|(?:what|how) about),? )+|` +
		`,? (?:please|pls|thanks|thank you)$`)
)

// editor applies the clauses of one message to a copy of a site.
type editor struct {
	page
	masks
	message Message
	given   string // all that the owner has written
	// selection is the path of the selected element, which is empty if that could not be found.
	selection string
	selected  bool
	drafting  bool
	changes   []string
	// doubt is why a clause that had a known form was not carried out.
	doubt         *UnsureError
	usedPictures  bool
	usedDocuments []spec.Material
}

// Change makes all of a message's changes and says what they were, or makes none. An error is a *NeedsModelError or an *UnsureError.
func Change(brief spec.Brief, site spec.Site, message Message) (spec.Site, string, error) {
	e := newEditor(brief, site, message)
	if err := e.run(); err != nil {
		return site, "", err
	}
	return e.Site, strings.Join(e.changes, " "), nil
}

func newEditor(brief spec.Brief, site spec.Site, message Message) *editor {
	e := &editor{page: page{cloneSite(site), identify(brief).trade}, message: message}
	e.given = strings.Join(slices.Concat([]string{brief.Request, message.Text}, brief.Notes, brief.Edits), "\n")
	e.selection, e.selected = e.locate(message.Context)
	return e
}

func cloneSite(site spec.Site) (clone spec.Site) {
	encoded, _ := json.Marshal(site) // a Site holds only strings, flags and lists of them
	_ = json.Unmarshal(encoded, &clone)
	return clone
}

func (e *editor) run() error {
	if len(e.message.Text) > MaxRequestBytes {
		return errTooLong
	}
	before := page{cloneSite(e.Site), e.trade}
	text := e.mask(tidy(e.message.Text))
	unsure := func(reason string) error {
		var quotes []string
		for _, quote := range isQuote.FindAllString(text, -1) {
			quotes = append(quotes, e.restore(quote))
		}
		doubt := cmp.Or(e.doubt, &UnsureError{Reason: reason})
		doubt.Place = cmp.Or(doubt.Place, e.selection, before.likeliest(e.message.Text, quotes))
		return doubt
	}
	if e.takeDocuments(text) {
		text, e.usedDocuments = "", e.message.Documents
	} else if e.doubt != nil || e.message.Attached && len(e.message.Documents) > 0 {
		return unsure("I was not sure what to do with " + e.message.Documents[0].Name + ".")
	}
	for _, sentence := range sentences(text) {
		for clause := range strings.SplitSeq(nextClause.ReplaceAllString(sentence, "\n$1"), "\n") {
			clause = politeness.ReplaceAllString(strings.Trim(clause, " ,"), "")
			if allIn(clause, pleasantries) && !strings.ContainsFunc(clause, isMask) || e.apply(clause) {
				continue
			} else if err := checkFeatures(clause); err != nil {
				return err
			}
			return unsure(fmt.Sprintf("I was not sure what you meant by “%s”.", shorten(e.quote(clause), maxQuotedRunes)))
		}
	}
	if e.message.Attached && len(e.message.Pictures) > 0 && !e.usedPictures && !e.showPictures("") {
		return unsure("")
	}
	e.dropDeadLinks()
	if err := e.Validate(); err != nil {
		return unsure("That would leave a page that cannot be built (" + err.Error() + ").")
	} else if reflect.DeepEqual(cloneSite(e.Site), before.Site) && e.usedDocuments == nil {
		return unsure("As far as I can tell, the site is that way already.")
	}
	return nil
}

// apply tries each form in turn. One that reports false has changed nothing, or has set doubt.
func (e *editor) apply(clause string) bool {
	clause, also := strings.CutPrefix(strings.Replace(clause, "Also ", "also ", 1), "also ")
	facts := func(clause string) bool { return e.setFacts(clause, also) }
	for _, form := range []func(string) bool{
		e.swap, e.setText, e.reprice, e.usePictures, e.restyle, facts, e.move, e.remove, e.addSections, e.addItems,
	} {
		if done := form(clause); done || e.doubt != nil {
			return done
		}
	}
	return false
}

func (e *editor) did(format string, args ...any) bool {
	e.changes = append(e.changes, fmt.Sprintf(format, args...))
	return true
}

func (e *editor) ask(place, format string, args ...any) bool {
	e.doubt = &UnsureError{Reason: fmt.Sprintf(format, args...), Place: place}
	return false
}

// restyle takes a clause only if every word of it has its effect, so that "a bigger, blue logo" is not half done.
func (e *editor) restyle(clause string) bool {
	wishes := look{given: e.given}
	if e.selected || strings.ContainsFunc(clause, isMask) || allIn(clause, lookGlue) || !wishes.read(clause) {
		return false
	}
	if theme := cmp.Or(wishes.theme, wishes.mood); theme != "" {
		e.Theme = theme
		e.did("The theme is now %s.", theme)
	}
	was := e.Palette
	e.Palette = wishes.recolour(was)
	if e.Palette != was {
		e.did("The colours are changed.")
	}
	return true
}

// setFacts reads "our phone number is ..." and "closed on Saturdays".
func (e *editor) setFacts(clause string, also bool) bool {
	r := &reading{masks: e.masks}
	rest := []string{clause}
	r.takeName(rest, namePatterns[:2])
	rest[0] = r.takeFacts(rest[0], false)
	d, was := r.facts, e.details(nil)
	if reflect.DeepEqual(d, spec.Details{}) && r.links == nil || strings.ContainsFunc(rest[0], isMask) ||
		!allIn(rest[0], factWords, wordSet("it called")) {
		return false
	}
	adds := also || !allBut(clause, wordSet("add whatsapp mobile"))
	for _, detail := range []struct {
		name, text, was string
		slot            **spec.Fact
	}{{"email", d.Email, was.Email, &e.Email}, {"phone", d.Phone, was.Phone, &e.Phone}, {"address", d.Address, was.Address, &e.Address}} {
		if detail.text != "" && detail.was != "" && adds {
			return e.ask("/"+detail.name, "The site has room for one %s, and has %s.", detail.name, detail.was)
		} else if detail.text != "" {
			*detail.slot = fact(detail.text)
			if e.drafting && detail.name == "address" && detail.was == "" {
				e.ensure(keyLocation)
			}
			e.did("The %s is now %s.", strings.Replace(detail.name, "phone", "phone number", 1), detail.text)
		}
	}
	for _, link := range r.links {
		e.Footer.Links = append(slices.DeleteFunc(e.Footer.Links, func(old spec.Link) bool { return old.Label == link.Label }), link)
		e.did("The footer links to %s.", link.Href)
	}
	if d.Name != "" {
		e.rename(d.Name)
		e.did("The name is now %s.", d.Name)
	}
	return d.Hours == nil || e.setHours(d.Hours, adds, !allBut(clause, wordSet("hours times")))
}

// setHours takes the days that the new lines name out of the old ones.
func (e *editor) setHours(lines []spec.Hours, adds, mayBeAll bool) bool {
	at := e.ensure(keyHours)
	var named uint8
	for _, line := range lines {
		named |= daysOf(line.Days)
	}
	var kept []spec.Item
	for _, old := range ownItems(e.Sections[at]) {
		overlaps, isOpen := daysOf(old.Title)&named != 0, !strings.EqualFold(old.Value, closed)
		if slices.ContainsFunc(lines, func(line spec.Hours) bool { return line.Days == open || line.Times == open }) ||
			overlaps && (adds && isOpen && lines[0].Times != closed || !onlyDays.MatchString(old.Title)) ||
			mayBeAll && isOpen && without(old.Title, named) != "" && named&(named-1) != 0 {
			return e.ask("/sections/"+e.Sections[at].ID, "I was not sure what should become of “%s: %s”.", old.Title, old.Value)
		}
		old.Title = without(old.Title, named)
		if old.Title != "" {
			kept = append(kept, old)
		}
	}
	e.fill(at, append(kept, hoursItems(lines)...))
	var all []string
	for _, item := range e.Sections[at].Items {
		all = append(all, item.Title+": "+item.Value)
	}
	return e.did("The hours are now %s.", strings.Join(all, "; "))
}

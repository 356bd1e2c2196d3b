package offline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

const (
	addVerb  = `(?i)^(?:add|include|insert|(?:i|we)(?: want| need|['’]d like))`
	picture  = `(?:photo|picture|image|pic)s?`
	pictures = `(?:(?:this|these|the attached|the|my|our)(?: new)? (?:` + picture + `|logo|ones?)|this|these|it|them)`
)

var (
	adding   = regexp.MustCompile(addVerb + ` (.+)$`)
	addingTo = regexp.MustCompile(`(?i)^(?:add|put) (.+?) (?:to|under|in|on) ([^` + priceRange + `]+?)(?: (?:for|at) (` + priceMask + `))?$`)
	moving   = regexp.MustCompile(`(?i)^(?:move|put) (.+)$`)
	position = regexp.MustCompile(`(?i)^(.+?) (?:(?:right|just) )?(?:(before|above|after|below|under) (.+)|(?:to|at) the ` +
		`(top|bottom|end)(?: of the page)?)$`)
	removal = regexp.MustCompile(`(?i)^(?:remove|delete|drop|hide|get rid of|take out|(?:i|we) (?:don['’]?t|do not) (?:want|need)) ` +
		`(.+?)(?: from (.+))?$`)
	listBreak  = regexp.MustCompile(`(?i),? and |, `)
	wholePage  = regexp.MustCompile(`(?i)^(?:(?:the|my|our|this) ` + siteNoun + `)?$`)
	groupWords = regexp.MustCompile(`(?i)^(?:the menu (?:under|in) )?(?:the )?(.+?)(?: section)?$`)
	photoWants = map[string]*regexp.Regexp{
		spec.PhotoGallery: regexp.MustCompile(`(?i)^(?:add|put|use) ` + pictures + ` (?:to|in|into) (?:the|my|our|a) (?:photo )?gallery$`),
		spec.PhotoLogo: regexp.MustCompile(`(?i)^(?:(?:use|add|set|make) ` + pictures + ` (?:as |for )?|` +
			`(?:here['’]?s|here is|this is|add|use) )` +
			`(?:the|my|our|this)(?: new)? logo$|^(?:change|replace) (?:the|my|our) logo (?:to|with) ` + pictures + `$`),
		spec.PhotoTop: regexp.MustCompile(`(?i)^(?:use|put|add) ` + pictures + ` (?:at the top(?: of the page)?|as the (?:main|top|hero) ` +
			picture + `)$|^(?:change|replace) the (?:main|top|hero) ` + picture + ` (?:to|with) ` + pictures + `$`),
	}
	materialWords = wordSet(`a the this these it our my is are here here's please can you new latest updated attached menu prices price list
		update replace change use add with to from for site website page as file pdf old one thanks items`)
)

// photoPlace reads "add this photo to the gallery".
func photoPlace(clause string) string {
	for place, pattern := range photoWants {
		if pattern.MatchString(clause) {
			return place
		}
	}
	return ""
}

func (e *editor) usePictures(clause string) bool {
	place := photoPlace(clause)
	return place != "" && e.showPictures(place)
}

// showPictures puts the message's pictures in a place. Only a draft has a usual place for them, since its fields show it.
func (e *editor) showPictures(place string) bool {
	names := e.message.Pictures
	e.usedPictures = true
	switch {
	case len(names) == 0:
		return e.ask("", "No picture came with that message. Attach it, and send the message again.")
	case place == "" && e.drafting:
		e.showPhotos(placePictures(e.photos(e.UploadNames()), names, ""))
		return e.did("Added %s.", sentenceList(names))
	case place == "" || place != spec.PhotoGallery && len(names) > 1:
		return e.ask("", "Where should %s go? Say “add it to the gallery”, “use it at the top” or “use it as the logo”.", sentenceList(names))
	case place == spec.PhotoLogo:
		e.Logo = names[0]
		return e.did("The logo is now %s.", names[0])
	case place == spec.PhotoTop:
		e.Sections[0].Image = e.photoItem(names[0], "").Image
		return e.did("The top of the page shows %s.", names[0])
	}
	e.ensure(keyGallery)
	at := e.find(keyGallery)
	if at < 0 {
		return e.ask("/sections", "The site has more than one gallery.")
	}
	items := ownItems(e.Sections[at])
	if len(items) == 0 {
		e.Sections[at].Layout = "grid"
	}
	for _, name := range names {
		items = append(items, e.photoItem(name, ""))
	}
	e.Sections[at].Items, e.Sections[at].Placeholder = items, false
	return e.did("Added %s to the gallery.", sentenceList(names))
}

// takeDocuments reads "here is our new menu", and "add these to the menu".
func (e *editor) takeDocuments(text string) bool {
	var items []spec.Item
	for _, document := range e.message.Documents {
		items = append(items, document.Items()...)
	}
	adds, replaces := !allBut(text, wordSet("add")), !allBut(text, wordSet("new latest updated update replace change"))
	switch {
	case len(e.message.Documents) == 0 || !allIn(text, materialWords) || strings.ContainsFunc(text, isMask):
		return false
	case items == nil:
		return e.drafting && e.did("I found no prices in that, and filled in any empty details that it gives.")
	case e.find(keyMenu) < 0 && slices.ContainsFunc(e.Sections, listsPrices):
		return e.ask("/sections", "The site has more than one list of prices.")
	}
	at := e.priceList(keyMenu)
	own := ownItems(e.Sections[at])
	if len(own) > 0 && adds == replaces {
		return e.ask("/sections/"+e.Sections[at].ID, "The site has its items already. Say “replace the menu” or “add these to the menu”.")
	} else if !adds {
		own = nil
	}
	e.Sections[at].Text = cmp.Or(e.message.Documents[0].GroupNotes(), e.Sections[at].Text)
	e.fill(at, append(own, items...))
	return e.did("%s has the %d items of %s.", e.Sections[at].Heading, len(items), e.message.Documents[0].Name)
}

// takePosition reads "after the menu" or "at the top" from the end of a phrase. The index is -1 if it has none.
func (e *editor) takePosition(phrase string) (rest string, at int, ok bool) {
	groups := position.FindStringSubmatch(phrase)
	if groups == nil {
		return phrase, -1, true
	}
	other := e.find(e.restore(groups[3]))
	switch strings.ToLower(groups[2] + groups[4]) {
	case "top":
		return groups[1], 1, true
	case "bottom", "end":
		return groups[1], len(e.Sections), true
	case "before", "above":
		return groups[1], other, other > 0
	}
	return groups[1], other + 1, other >= 0
}

func (e *editor) move(clause string) bool {
	groups := moving.FindStringSubmatch(clause)
	if groups == nil {
		return false
	}
	name, to, ok := e.takePosition(groups[1])
	from := e.find(e.restore(name))
	if !ok || to < 0 || from <= 0 {
		return false
	} else if from < to {
		to--
	}
	section := e.Sections[from]
	e.drop(from)
	e.Sections = slices.Insert(e.Sections, to, section)
	return e.did("Moved %s.", sectionName(section))
}

func (e *editor) remove(clause string) bool {
	groups := removal.FindStringSubmatch(clause)
	if groups == nil {
		return false
	}
	within := e.find(e.restore(groups[2]))
	if within < 0 && !wholePage.MatchString(groups[2]) {
		return false
	} else if e.removeOne(groups[1], within) {
		return true
	}
	for _, phrase := range splitOutside(groups[1], listBreak) {
		if !e.removeOne(phrase, within) {
			return e.ask("", "I was not sure what to remove for “%s”.", shorten(e.restore(phrase), maxQuotedRunes))
		}
	}
	return true
}

// removeOne removes the one contact detail, item or section that a phrase can mean. The top of the page stays.
func (e *editor) removeOne(phrase string, within int) bool {
	name := strings.ToLower(sectionWords.ReplaceAllString(e.restore(phrase), "$1"))
	details := map[string]**spec.Fact{
		"phone": &e.Phone, "phone number": &e.Phone, "email": &e.Email, "email address": &e.Email, "address": &e.Address,
	}
	items, section := e.titled(name, within), -1
	if within < 0 {
		section = e.find(e.restore(phrase))
	}
	if name == "this" {
		items = e.selectedItem("/title")
	}
	switch {
	case details[name] != nil && within < 0:
		// A location with no words of its own would show nothing.
		if at := e.first(spec.SectionLocation); name == "address" && at > 0 && e.Sections[at].Text == "" && e.Sections[at].Items == nil {
			e.drop(at)
		}
		*details[name] = nil
		return e.did("Removed the %s.", name)
	case section > 0 && len(items) == 0:
		e.did("Removed %s.", sectionName(e.Sections[section]))
		e.drop(section)
		return true
	case section >= 0 || len(items) != 1:
		return false
	}
	s := &e.Sections[items[0][0]]
	e.did("Removed %s from %s.", s.Items[items[0][1]].Title, sectionName(*s))
	s.Items = slices.Delete(s.Items, items[0][1], items[0][1]+1)
	if len(s.Items) == 0 && slices.Contains(listKinds, s.Kind) ||
		len(s.Items) == 0 && s.Kind == spec.SectionGallery {
		e.did("That left it empty, so it is gone too.")
		e.drop(items[0][0])
	}
	return true
}

// addSections reads "add an FAQ after the menu" and "add a section about workshops".
func (e *editor) addSections(clause string) bool {
	groups := adding.FindStringSubmatch(clause)
	if groups == nil {
		return false
	}
	phrase, at, ok := e.takePosition(groups[1])
	label, t := sectionIn(phrase, e.trade)
	// Without the word "section", a photo, a price or a review is one thing to add.
	if !ok || t == nil || t.Kind == "" || t.Key == keyHero ||
		!namesSection.MatchString(phrase) && topicCalled(sectionWords.ReplaceAllString(phrase, "$1"), e.trade) == nil {
		return false
	} else if has := e.has(t, e.restore(label)); has >= 0 {
		return e.ask("/sections/"+e.Sections[has].ID, "The site has “%s” already.", e.Sections[has].Heading)
	} else if at < 0 {
		at = e.usualPlace(t)
	}
	e.add(t, e.restore(label), at)
	if added := e.Sections[at]; added.Placeholder || len(ownItems(added)) < len(added.Items) {
		return e.did("Added %s, with placeholders to replace.", sectionName(added))
	}
	return e.did("%s", strings.TrimSpace("Added "+sectionName(e.Sections[at])+". "+t.Caveat))
}

// addItems reads "add a mocha for £3 to the menu". A thing with neither a price nor quotation marks may be no thing at all.
func (e *editor) addItems(clause string) bool {
	list, to := "", keyMenu
	if groups := addingTo.FindStringSubmatch(clause); groups != nil {
		list, to = strings.TrimSpace(groups[1]+" "+groups[3]), e.restore(groups[2])
	} else if groups := adding.FindStringSubmatch(clause); groups != nil {
		list = groups[1]
	}
	items := e.items(list)
	if items == nil || slices.ContainsFunc(items, func(item spec.Item) bool { return item.Value == "" && !isQuote.MatchString(list) }) {
		return false
	}
	t := topicCalled(sectionWords.ReplaceAllString(to, "$1"), e.trade)
	at, group := e.find(to), ""
	for i, section := range e.Sections {
		for _, item := range section.Items {
			if sameThing(item.Group, groupWords.ReplaceAllString(to, "$1")) {
				at, group = i, item.Group
			}
		}
	}
	// Whatever it is called, a page's only list of prices is meant.
	if at < 0 && t != nil && (t.Key == keyOffer || t.Kind == spec.SectionMenu) &&
		(e.find(keyMenu) >= 0 || !slices.ContainsFunc(e.Sections, listsPrices)) {
		at = e.priceList(t.Key)
	}
	if at <= 0 || !slices.Contains(listKinds, e.Sections[at].Kind) || items[0].Value != "" && !listsPrices(e.Sections[at]) &&
		e.Sections[at].Kind != spec.SectionFeatures {
		return false
	}
	own, path := ownItems(e.Sections[at]), "/sections/"+e.Sections[at].ID+"/items"
	if len(own) > 0 && own[0].Value != "" && items[0].Value == "" {
		return e.ask(path, "That has no price, unlike the rest of %s.", e.Sections[at].Heading)
	} else if group == "" && len(own) > 0 && own[0].Group != "" {
		return e.ask(path, "Which part of %s is that for? Say it again with, say, “under %s”.", e.Sections[at].Heading, own[0].Group)
	}
	for _, item := range items {
		if slices.ContainsFunc(own, func(old spec.Item) bool { return sameThing(old.Title, item.Title) }) {
			return e.ask(path, "%s is under %s already.", item.Title, e.Sections[at].Heading)
		}
		item.Group = group
		own = append(own, item)
		e.did("Added %s to %s.", strings.TrimSpace(item.Title+" "+item.Value), cmp.Or(group, e.Sections[at].Heading))
	}
	e.fill(at, own)
	return true
}

package offline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/material"
	"github.com/eveable/eveable/internal/spec"
)

const (
	maxUnread = 30
	roleNames = `(sub-?head(?:line|ing)|subtitle|tag ?line|slogan|strapline|headline|main heading|(?:main )?button|footer)`
)

var (
	roleThenQuote = regexp.MustCompile(`(?i)\b` + roleNames +
		`(?: text)?(?: (?:should|must|that|which|to|is|of|be|says?|saying|reads?|reading))*[:,]? ?(` + quoteMask + `)`)
	quoteThenRole = regexp.MustCompile(`(?i)(` + quoteMask + `) (?:as|for|in|on) (?:the|an?|our|my) ` + roleNames)
	mention       = regexp.MustCompile(`(?i)(?:^|,? and |, )(?:please |also )*(?:mention|say|note) that (.+)$|` +
		`^(?:about(?: us| me)?|our story): (.+)$`)
	labelled = regexp.MustCompile(`(?i)^([\pL&' -]+?): ?(.+)$|^(?:our|my|the) ([\pL ]+?) (?:are|include) (.+)$`)
	offering = regexp.MustCompile(`(?i)\b(?:we|i)(?: also)? (?:offer|sell|serve|provide|teach|do|make|bake|stock|charge):? (.+)$`)
	// Sections are listed after a cue, and a refusal holds until the next cue.
	pieceBreak = regexp.MustCompile(`(?i)[,;:]|\b(?:and|or|plus|then|(sections|with|includes?|including|featuring|showing|show|add|` +
		`needs?|wants?|(?:would|d) (?:like|love)|(?:should|must|to) (?:have|list|see)|but|just|only)|` +
		`(no|not|without|skip|(?:don['’]?t|do not)(?: want| need| include| add)?))\b`)
	withContent = regexp.MustCompile(`^([^()]+) \((.+)\)$`)

	// glue is what a request says around its content, and leaves nothing unread.
	glue = wordSet(`a an the i i'd i'm im we we're we'd me my our us you it it's its this these is are am be can could would should please
		make build create generate design like to for of in on at as also so too that's there them using use put set up hi hello hey pls thanks
		thank cheers site website web page webpage homepage landing one-page one-pager single-page one single new little small personal
		quick basic run own have got called named based located contact reach find call details sections section order ready preview
		deploy publish else nothing something attached from here here's keep very really go name business`)
)

// reading is what the rules are sure of in a request and its documents. Its page has the sections that were asked for.
type reading struct {
	masks
	page
	facts spec.Details
	// kind is the business in the user's words, such as "boutique plant shop".
	kind, place string
	links       []spec.Link
	wording     [][2]string // a role, and its text
	priced      []spec.Item // things that were given outside any section
	notes       string      // what their documents say of them
	noForm      bool
	photosTo    string
	look        look
	// left is what has yet to be read of each sentence that was said.
	said, left, unread []string
	// wanted is what was asked for and not understood.
	wanted string
}

var documentTitle = regexp.MustCompile(`(?i)(?:^|[ :|·–—-]+)(?:(?:our|the|spring|summer|autumn|fall|winter|christmas|breakfast|brunch|` +
	`lunch|dinner|evening|drinks?|food|wine|takeaway|main|set|all[- ]day|new|and|&|\d{4}) )*` +
	`(?:menu|(?:price ?)?list|prices|services|drinks|specials|treatments)\b.*$`)

// identify reads who the site is for.
func identify(brief spec.Brief) *reading {
	r := &reading{look: look{given: brief.Request}}
	request := tidy(brief.Request[:min(len(brief.Request), MaxRequestBytes)])
	opening, pasted, _ := strings.Cut(request, "\n")
	// In a message, a line under an item is as likely to be about something else.
	if groups, rest := material.PriceList(pasted); groups != nil && !slices.ContainsFunc(groups, func(group spec.ItemGroup) bool {
		return group.Note != "" || slices.ContainsFunc(group.Items, func(item spec.ListedItem) bool { return item.Description != "" })
	}) {
		request = opening + "\n\n" + rest
		r.takeList(spec.Material{Groups: groups})
	}
	r.said = sentences(r.mask(request))
	for _, sentence := range r.said {
		r.left = append(r.left, r.takeWording(sentence))
	}
	r.takeIdentity(r.left)
	for _, document := range slices.Backward(brief.Material) {
		title, _ := titleOf(document)
		r.facts.Name = cmp.Or(r.facts.Name, title)
	}
	r.facts.Name = cmp.Or(r.facts.Name, cmp.Or(brief.Brand, &spec.Brand{}).Name)
	r.trade = cmp.Or(tradeNamed(r.kind), tradeNamed(r.facts.Name), tradeIn(r.kind), trades()[0])
	return r
}

// titleOf parts a document's prose into the name that heads it, if one does, and the rest.
func titleOf(document spec.Material) (name, rest string) {
	heading, rest, _ := strings.Cut(document.Prose(), "\n")
	if name, found := strings.CutPrefix(heading, "# "); found && len(words(name)) <= maxTitleWords {
		return tidy(documentTitle.ReplaceAllString(name, "")), rest
	}
	return "", document.Prose()
}

// readAll reads the rest of the request, and then its documents.
func (r *reading) readAll(brief spec.Brief) {
	for i, sentence := range r.left {
		if !r.readSentence(r.takeFacts(sentence, false)) {
			r.leaveUnread(r.quote(r.said[i]))
		}
	}
	for _, document := range slices.Backward(brief.Material) {
		_, prose := titleOf(document)
		r.leaveUnread(r.readDocument(prose)...)
	}
	r.readDocument(brief.Instructions)
	for _, document := range brief.Material {
		r.takeList(document)
	}
}

func (r *reading) takeList(document spec.Material) {
	r.priced, r.notes = append(r.priced, document.Items()...), r.notes+"\n\n"+document.GroupNotes()
}

func (r *reading) leaveUnread(sentences ...string) {
	for _, text := range sentences {
		text = trim(text)
		if text != "" && len(r.unread) < maxUnread && !slices.Contains(r.unread, text) {
			r.unread = append(r.unread, text)
		}
	}
}

// readDocument takes the facts that are still missing, and gives the lines that say anything else.
func (r *reading) readDocument(prose string) (unread []string) {
	found := &reading{}
	prose = strings.ReplaceAll(prose[:min(len(prose), MaxRequestBytes)], "\t", " · ")
	for _, sentence := range sentences(found.mask(tidy(prose))) {
		if rest := found.takeFacts(sentence, true); !allIn(rest, glue, factWords, wordSet(keyMenu)) || strings.ContainsFunc(rest, isMask) {
			unread = append(unread, found.quote(sentence))
		}
	}
	r.facts = withBlanksFrom(r.facts, found.facts)
	if r.links == nil {
		r.links = found.links
	}
	return unread
}

// takeWording reads and removes the words whose place on the page is given.
func (r *reading) takeWording(text string) string {
	if groups := take(&text, mention); groups != nil {
		told := strings.TrimSuffix(r.restore(capitalise(trim(groups[1]+groups[2]))), ".")
		r.facts.About = strings.TrimSpace(r.facts.About + " " + told + ".")
	}
	for groups := take(&text, roleThenQuote); groups != nil; groups = take(&text, roleThenQuote) {
		r.wording = append(r.wording, [2]string{groups[1], r.restore(groups[2])})
	}
	for groups := take(&text, quoteThenRole); groups != nil; groups = take(&text, quoteThenRole) {
		r.wording = append(r.wording, [2]string{groups[2], r.restore(groups[1])})
	}
	return text
}

// readSentence reports whether every word had its effect.
func (r *reading) readSentence(sentence string) bool {
	if place := photoPlace(politeness.ReplaceAllString(sentence, "")); place != "" {
		r.photosTo = place
		return true
	}
	if groups := labelled.FindStringSubmatch(sentence); groups != nil && r.readLabelled(groups[1]+groups[3], groups[2]+groups[4]) {
		return true
	}
	if at := offering.FindStringSubmatchIndex(sentence); at != nil {
		if items := r.items(sentence[at[2]:]); len(items) > 1 || len(items) == 1 && items[0].Value != "" {
			r.priced, sentence = append(r.priced, items...), sentence[:at[0]]
		}
	}
	return r.readPieces(r.takePriced(sentence))
}

// readLabelled reads "Menu: latte £3, tea £2", where the label is a section or a part of the menu.
func (r *reading) readLabelled(label, content string) bool {
	name, t := sectionIn(label, r.trade)
	items := r.items(content)
	switch {
	case t != nil && items != nil && slices.Contains(listKinds, t.Kind):
		r.ask(t, name, items)
	case t == nil && items != nil && isTitle(label) && !slices.ContainsFunc(items, func(item spec.Item) bool { return item.Value == "" }):
		for _, item := range items {
			item.Group = capitalise(label)
			r.priced = append(r.priced, item)
		}
	default:
		return false
	}
	return true
}

var beforePriced = regexp.MustCompile(`(?i)^(?:.*\b(?:menu|prices|price list)(?: with|:| are) |(?:our|my) )`)

// takePriced reads and removes each part of a sentence that is one thing and its price.
func (r *reading) takePriced(sentence string) string {
	if !isPrice.MatchString(sentence) {
		return sentence
	}
	parts := splitItems(sentence)
	for i, part := range parts {
		lead := beforePriced.FindString(part)
		if item, ok := r.item(part[len(lead):], false); ok && item.Value != "" {
			r.priced, parts[i] = append(r.priced, item), strings.TrimSuffix(strings.TrimSpace(lead), " are")
		}
	}
	return strings.Join(parts, ", ")
}

// readPieces reads the sections and the look that a sentence asks for.
func (r *reading) readPieces(sentence string) bool {
	whole, cued, refusal, start := true, false, "", 0
	for _, at := range append(breaksOutside(sentence, pieceBreak), []int{len(sentence), len(sentence), -1, -1, -1, -1}) {
		piece := trim(sentence[start:at[0]])
		listing := cued || !statement.MatchString(sentence) && topicCalled(strings.Split(piece, " (")[0], r.trade) != nil
		isLook := piece != keyContact && !strings.ContainsFunc(piece, isMask) &&
			(allIn(piece, glue) || r.look.read(refusal+piece, glue, qualities))
		if !isLook && (!listing || !r.readSection(piece, refusal != "")) {
			whole = false
			if refusal == "" && (cued || siteWord.MatchString(piece) || !statement.MatchString(sentence) &&
				!strings.ContainsAny(sentence, nameMark+kindMark)) {
				r.wanted += piece + ", "
			}
		}
		start = at[1]
		if at[2] >= 0 {
			cued, refusal = true, ""
		} else if at[4] >= 0 {
			cued, refusal = true, "not "
		}
	}
	return whole
}

func (r *reading) readSection(piece string, refused bool) bool {
	var items []spec.Item
	if groups := withContent.FindStringSubmatch(piece); groups != nil {
		piece, items = groups[1], r.items(groups[2])
		if items == nil {
			return false
		}
	}
	label, t := sectionIn(piece, r.trade)
	switch {
	case t == nil || items != nil && !slices.Contains(listKinds, t.Kind) || t != otherTopic && strings.ContainsFunc(piece, isMask):
		return false
	case t.Kind == "" || t.Key == keyHero: // Every page has these.
		return !refused
	case refused:
		r.noForm = r.noForm || t.Key == keyContact
	default:
		r.ask(t, r.restore(label), items)
	}
	return true
}

// ask puts a section at the end of the page, unless it is there already.
func (r *reading) ask(t *topic, label string, items []spec.Item) {
	at := r.has(t, label)
	if at < 0 {
		at = len(r.Sections)
		r.add(t, label, at)
	}
	r.fill(at, append(ownItems(r.Sections[at]), items...))
}

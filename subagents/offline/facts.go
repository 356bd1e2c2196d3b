package offline

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

const (
	street = `(?i:street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|drive|way|place|square|court|terrace|row|parade|quay|highway|hwy|` +
		`close|crescent|wharf|yard|hill|walk|broadway|gardens|estate)\b` + innerDot + `?`
	addressWord = `(?:` + capitalWord + `|#?\d+(?:[-/]\d+)?\b)`
	addressPart = addressWord + `(?: (?:(?:of|the|upon|rue|de|la|du|des) )*` + addressWord + `)*`
	addressRun  = addressPart + `(?:, ` + addressPart + `)*`
)

var (
	onlineAddress = regexp.MustCompile(`[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?:https?://|\bwww\.|\b(?:instagram|facebook|github|linkedin|` +
		`youtube|tiktok)\.com/)[^\s,;()<>]*[^\s,;()<>.!?]|\B@\w(?:[\w.]*\w)?`)
	onlineMention = regexp.MustCompile(`(?i)(?:\b(e-?mail|instagram|insta|tiktok|twitter|github|facebook)` +
		`(?: address| us| me| handle| page)?(?: is| at| on| to)?(?: now)?:? ?)?(` + otherMask + `)`)
	phoneNumber = regexp.MustCompile(`(?i)(\b(?:(?:tele)?phone|tel|call|ring|mobile|whatsapp|(?:our|my|the) number)(?: number| us| me)?` +
		`(?: is| at| on| to)?(?: now)?[:.]? ?)?((?:\+|\()?\b\d(?:[() .-]{0,2}\d){6,14})\b`)
	plainlyPhone = regexp.MustCompile(`^(?:[+(]|0\d+[ -]\d|07\d{9}$|\d{3}[.-]\d{3}[.-]\d{4}$)`)

	// Each has the cue that says outright that an address follows, if there is one, and then the address.
	statedAddress = regexp.MustCompile(`(?i)\b(address(?: is| to|:)(?: now)?) ([^;]+?)(?:,? and (?:we|our|i|my|the)\b|;|,? *$)`)
	cuedAddress   = regexp.MustCompile(`(?i:\b(?:((?:we are|we['’]?re|find us|located|based)(?: now)? at|moved to)|at|on)) ` +
		`((?:the )?` + addressRun + `)`)
	loneAddress     = regexp.MustCompile(`(?:^|; )()(` + addressPart + `(?:, ` + addressPart + `)+)`)
	numberedAddress = regexp.MustCompile(`()((?:(?:Unit|Suite|Shop) \w+, )?\b\d+[A-Za-z]?(?:-\d+)? ` + addressRun +
		`|\b\d+[a-z]? (?:\p{Ll}+ ){1,2}(?:street|st|road|rd|avenue|ave|lane)\b(?:, ` + addressRun + `)?)`)
	looksLikeOne = regexp.MustCompile(`\pL ` + street + `(?:,| \p{Lu}| \d|$)|\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b|, [A-Z]{2} \d{5}\b`)
	clauseStart  = regexp.MustCompile(`^.*(?:[,;(]|\b(?:and|or|with)\b)`)
	clauseEnd    = regexp.MustCompile(`^ *(?:$|[,;)]|(?:and|or|with|in|please)\b)`)

	profiles = map[string]string{
		"instagram": "https://www.instagram.com/", "insta": "https://www.instagram.com/", "tiktok": "https://www.tiktok.com/@",
		"twitter": "https://x.com/", "github": "https://github.com/", "facebook": "https://www.facebook.com/",
	}
	factWords = wordSet(`a an the and or our my we we're we've are is it's us me you can at on to now new change update set add contact details
		call phone tel email number address hours times opening open find visit link follow`)
)

func clauseBefore(text string) string { return clauseStart.ReplaceAllString(text, "") }

// isPlain reports whether the words before a fact leave no doubt that it is the business's own, as "we used to be" would.
func isPlain(before string) bool {
	clause := clauseBefore(before)
	return !negated.MatchString(before) && allIn(clause, glue, factWords, qualities) && !strings.HasSuffix(clause, "like ")
}

// takeFacts reads and removes the details that a page must repeat exactly. Of two of a kind, the second stays unread.
func (r *reading) takeFacts(text string, inDocument bool) string {
	if !allBut(text, wordSet("but")) { // It may take back what it gives.
		return text
	}
	takeEach := func(pattern *regexp.Regexp, take func(cue, fact string) bool) {
		rest, start := "", 0
		for _, at := range pattern.FindAllStringSubmatchIndex(text, maxUnread) {
			if isPlain(rest+text[start:at[0]]) && take(strings.ToLower(text[max(0, at[2]):max(0, at[3])]), r.restore(text[at[4]:at[5]])) {
				rest, start = rest+text[start:at[0]]+gap, at[1]
			}
		}
		text = rest + text[start:]
	}
	takeEach(phoneNumber, func(cue, number string) bool {
		if !strings.Contains(number, ")") {
			number = strings.TrimPrefix(number, "(")
		}
		if cue != "" || plainlyPhone.MatchString(number) {
			r.facts.Phone = cmp.Or(r.facts.Phone, number)
		}
		return r.facts.Phone == number
	})
	takeEach(onlineMention, r.addOnline)
	text = r.takeHours(text)
	for _, pattern := range []*regexp.Regexp{statedAddress, cuedAddress, loneAddress, numberedAddress} {
		at := pattern.FindStringSubmatchIndex(text)
		if at == nil || r.facts.Address != "" || pattern == loneAddress && !inDocument {
			continue
		}
		found := trim(sentenceStart.ReplaceAllString(text[at[4]:at[5]], ""))
		isOne := looksLikeOne.MatchString(found) || at[3] > at[2] && (isQuote.MatchString(found) || strings.Contains(found, ","))
		// With no cue at all, what stands before a comma matters too: "opposite the Crown, 3 West Street".
		isOne = isOne && (pattern != numberedAddress || allIn(text[:at[0]], glue, factWords, qualities))
		rest := text[at[4]+len(found):]
		if isOne && allBut(found, notInAddress) && isPlain(text[:at[0]]) && clauseEnd.MatchString(rest) && !looksLikeOne.MatchString(rest) {
			r.facts.Address, text = capitalise(r.restore(found)), text[:at[0]]+gap+rest
		}
	}
	return text
}

var notInAddress = wordSet(`i we it is are not but wrong should instead please open call years minutes miles from`)

func (r *reading) addOnline(cue, address string) bool {
	handle, isHandle := strings.CutPrefix(address, "@")
	switch {
	case isHandle && profiles[cue] == "":
		return false
	case isHandle:
		address = profiles[cue] + handle
	case !strings.Contains(address, "/") && strings.Contains(address, "@"):
		r.facts.Email = cmp.Or(r.facts.Email, address)
		return r.facts.Email == address
	case !strings.HasPrefix(address, "http"):
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil {
		return false
	}
	r.links = append(r.links, spec.Link{Label: strings.TrimPrefix(parsed.Hostname(), "www."), Href: address})
	return true
}

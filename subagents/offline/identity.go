package offline

import (
	"regexp"
	"strings"
)

const (
	maxNameRunes = 80
	// Who the site is for is said at the start.
	openingSentences = 4

	capitalWord = `(?:\p{Lu}|\d+\pL|\pL\p{Lu})(?:[\pL\pN'’&+` + innerDot + `-]|\.\pL)*`
	properName  = `(?:\d+ )?` + capitalWord + `(?: (?:(?:&|\+|and|of|the|on|de|la|le|du|del|van|von|di|da|'n'|n) )*(?:` + capitalWord +
		`|\d+\b))*`
	anyName  = `(` + quoteMask + `|` + properName + `)`
	siteNoun = `(?:web ?site|web ?page|landing page|home ?page|one[- ]?pager|micro-?site|site|page)`
	owned    = `(?i:an?|my|our|the)`
	// phrase runs to the next punctuation or mask. describe cuts it down.
	phrase = `([\pL\pN][\pL\pN'’&/ -]*)`
	called = `(?i:\b(?:called|named|call it|(?:the|our|business|shop|company) name is|name:|business:)) +`
)

var (
	// The first two say outright that it is a name. They and the last must follow words about the business.
	namePatterns = []*regexp.Regexp{
		regexp.MustCompile(called + anyName + `(?: ?[,;:(–—-]| (?i:in|with|that|which|based|and|for|on|at|near|we|it|i|please)\b| *$)`),
		regexp.MustCompile(called + `(\pL[\pL\pN'’&+. -]*?)(?: (?:in|with|that|which|based|and (?:we|i|it)|for|at|on|we|` +
			`it|i|please)\b| ?[,;:(]|$)`),
		regexp.MustCompile(`^` + anyName + ` is (?:an?|my|our) `),
		regexp.MustCompile(`(?i:` + siteNoun + `|portfolio) (?i:for|announcing)(?: me,)? ` + anyName),
		regexp.MustCompile(`\b(?i:I am|I['’]m|we are|we['’]re|I run|we run|I own|we own) ` + anyName + `(?:,| and | in |$)`),
		regexp.MustCompile(`^` + anyName + `(?:, an? | [–—-] )`),
		regexp.MustCompile(`\b(?i:my|our|an?) (?:[\p{Ll}'’-]+,? ){0,3}\p{Ll}+(?:, | | [(–—-] ?)` + anyName +
			`(?:$| ?[,;:)–—-]| (?:in|with|at|on|please|based|and (?:I|we))\b)`),
	}
	sentenceStart = regexp.MustCompile(`(?: and)? (?:I|We|It)(?:['’]\pL+)?(?: .*)?$`)
	beforeOther   = regexp.MustCompile(`(?i)\b(?:in|at|near|from|on|with|around|of|to|like|and|is|are|an?) +$`)
	aboutBusiness = regexp.MustCompile(`(?i)\b(?:business|company|shop|studio|centre|center|club|group|firm|place|brand|charity)\b`)
	notNames      = wordSet(`january february march april may june july august september october november december monday tuesday
		wednesday thursday friday saturday sunday english french german spanish italian instagram facebook faq faqs`)
	possessive = regexp.MustCompile(`['’]s$`)

	kinds = []*regexp.Regexp{
		regexp.MustCompile(nameMark + `(?:,| is| ?[-–—]) ` + owned + ` ` + phrase),
		regexp.MustCompile(`(?i:` + siteNoun + ` for|\b(?:run|own|I am|we are|I['’]?m|we['’]re|it['’]?s|opening|opened|got)) ` + owned + ` ` +
			phrase),
		regexp.MustCompile(`\b(?i:my|our|for an?|type:) ` + phrase),
		regexp.MustCompile(nameMark + `(?:['’]s|,| ?[-–—])? ` + phrase),
		regexp.MustCompile(`^` + phrase),
	}
	kindEnd = regexp.MustCompile(`(?i)(?:^| )(?:called|named|in|on|at|near|with|that|which|who|where|based|located|for|from|to|is|are|we|i|` +
		`it|needs?|has|have|please|but|so|of|offering|selling|serving|covering|speciali[sz]ing|including|and (?:i|we|an?|need|want|would|it)|` +
		siteNoun + `|[-–—])(?: |$)`)
	siteWord = regexp.MustCompile(`(?i)\b` + siteNoun + `\b`)
	place    = regexp.MustCompile(`(?:` + nameMark + `|` + kindMark + `)(?:,? based)? ((?:in|near|covering|serving) ` + capitalWord +
		`(?: (?:upon |on )?` + capitalWord + `){0,2})`)
)

// takeIdentity reads and removes the name, the kind of business and its place.
func (r *reading) takeIdentity(all []string) {
	r.takeName(all, namePatterns)
	opening := all[:min(len(all), openingSentences)]
	r.takeKind(opening)
	for i := range opening {
		if at := place.FindStringSubmatchIndex(all[i]); at != nil && r.place == "" {
			if found := sentenceStart.ReplaceAllString(all[i][at[2]:at[3]], ""); !allIn(found, notNames, styleWords(), glue) {
				r.place, all[i] = r.restore(found), all[i][:at[2]]+all[i][at[2]+len(found):]
			}
		}
	}
}

func (r *reading) takeName(all []string, patterns []*regexp.Regexp) {
	for rank, pattern := range patterns {
		outright := rank < 2
		for i, sentence := range all {
			at := pattern.FindStringSubmatchIndex(sentence)
			if at == nil || !outright && i >= openingSentences {
				continue
			}
			before, found := sentence[:at[2]], sentenceStart.ReplaceAllString(sentence[at[2]:at[3]], "")
			after, subject := sentence[at[2]+len(found):], clauseBefore(strings.TrimRight(before, ", (–—-"))
			next, _, _ := strings.Cut(strings.TrimPrefix(after, " "), " ")
			beforeTrade := strings.HasPrefix(after, " ") && tradeIn(next) != nil
			// A capital also marks an adjective, as in "a small Thai restaurant", and a trade at the start of a sentence.
			_, keyword := bestMatch(found, trades(), func(t *trade) []string { return t.Words })
			describes := keyword.length == len(words(found)) || beforeTrade && !strings.ContainsAny(found, " '’")
			isOurs := tradeIn(subject) != nil || aboutBusiness.MatchString(subject) ||
				outright && (siteWord.MatchString(subject) || allIn(subject, glue)) || !outright && rank < len(namePatterns)-1
			if !isOurs || len([]rune(r.restore(found))) > maxNameRunes || !outright && beforeOther.MatchString(before) ||
				!isQuote.MatchString(found) && (allIn(found, glue, notNames) || siteWord.MatchString(found) ||
					!outright && (describes || looksLikeOne.MatchString(found))) {
				continue
			} else if beforeTrade && strings.Contains(found, " and ") {
				found = possessive.ReplaceAllString(found, "") // "Ana and Tom's wedding"
			}
			r.facts.Name = r.restore(found)
			if !isQuote.MatchString(found) && found == strings.ToLower(found) && !strings.Contains(found, ".") {
				r.facts.Name = titleCase(r.facts.Name)
			}
			all[i] = before + nameMark + sentence[at[2]+len(found):]
			return
		}
	}
}

// takeKind believes an unknown trade only where the sentence leaves no doubt that it describes the business.
func (r *reading) takeKind(all []string) {
	for _, known := range []bool{true, false} {
		for i, sentence := range all {
			for rank, pattern := range kinds {
				at := pattern.FindStringSubmatchIndex(sentence)
				if at == nil || rank > 1 && !known || rank == len(kinds)-1 && i > 0 {
					continue
				}
				span := strings.TrimRight(kindEnd.Split(sentence[at[2]:at[3]], 2)[0], " ")
				fields := strings.Fields(span)
				for len(fields) > 0 && (allIn(fields[0], qualities, wordSet("small little new")) ||
					len(fields) > 1 && possessive.MatchString(fields[0]) || rank == len(kinds)-1 && allIn(fields[0], glue, styleWords())) {
					fields = fields[1:]
				}
				kind := strings.Join(fields, " ")
				if isTitle(kind) && !allIn(kind, glue, relatives) && (!known || tradeIn(kind) != nil) {
					r.kind, all[i] = kind, sentence[:at[2]+len(span)-len(kind)]+kindMark+sentence[at[2]+len(span):]
					return
				}
			}
		}
	}
}

var relatives = wordSet(`sister brother friend wife husband mum mom dad mother father client uncle aunt partner son daughter`)

// summary is a line such as "Boutique plant shop in Leeds".
func (r *reading) summary() string {
	return capitalise(strings.TrimSpace(r.kind + " " + r.place))
}

package offline

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/eveable/eveable/internal/spec"
)

//go:embed data/*.yaml
var dataFiles embed.FS

// trade is a kind of business. data/trades.yaml explains the fields.
type trade struct {
	Label                                  string
	Words, Hints                           []string
	Theme                                  string
	Colours                                []string
	Motif                                  spec.Motif
	Type                                   spec.BusinessType
	Headline, Intro, About, Invite, Action string
	Photo, Offer                           string
	OfferKind                              spec.SectionKind `yaml:"offerKind"`
	Views, Questions                       []string
	Entries, Steps, Tips                   []string
}

// topic is a section that a request can ask for. data/sections.yaml explains the fields.
type topic struct {
	Key                          string
	Kind                         spec.SectionKind
	Layout, Label, Heading, Text string
	Action, Caveat               string
	Words, Names, Entries        []string
}

// The topics that the code treats specially.
const (
	keyHero     = "hero"
	keyOffer    = "offer"
	keyMenu     = "menu"
	keyAbout    = "about"
	keyPrices   = "prices"
	keyGallery  = "gallery"
	keyHours    = "hours"
	keyLocation = "location"
	keyContact  = "contact"
)

var (
	trades  = sync.OnceValue(func() []*trade { return load[struct{ Trades []*trade }]("trades").Trades })
	topics  = sync.OnceValue(func() []*topic { return load[[]*topic]("sections") })
	colours = sync.OnceValue(func() map[string]string { return load[map[string]string]("colours") })

	// otherTopic stands for any section that the catalogue does not know.
	otherTopic = &topic{Key: "other", Kind: spec.SectionText}
)

func load[T any](name string) (data T) {
	content, err := dataFiles.ReadFile("data/" + name + ".yaml")
	if err == nil {
		err = yaml.Unmarshal(content, &data)
	}
	if err != nil {
		panic(fmt.Sprintf("the planner's embedded %s: %v", name, err))
	}
	return data
}

func topicByKey(key string) *topic {
	return topics()[slices.IndexFunc(topics(), func(t *topic) bool { return t.Key == key })]
}

// topicHeaded is otherTopic unless one always has this heading.
func topicHeaded(heading string) *topic {
	if at := slices.IndexFunc(topics(), func(t *topic) bool { return t.Heading == heading }); at >= 0 {
		return topics()[at]
	}
	return otherTopic
}

// hit is where a keyword stands in a phrase, counted in words.
type hit struct{ end, length int }

// beats prefers the later keyword, since English puts the head noun last, and then the longer.
func (h hit) beats(other hit) bool {
	return h.end > other.end || h.end == other.end && h.length > other.length
}

func findKeyword(phrase, keywords []string) (best hit) {
	for _, keyword := range keywords {
		length := strings.Count(keyword, " ") + 1
		for end := length; end <= len(phrase); end++ {
			found, span := hit{end, length}, phrase[end-length:end]
			if span[0][0] == keyword[0] && found.beats(best) && slices.EqualFunc(span, strings.Split(keyword, " "), isFormOf) {
				best = found
			}
		}
	}
	return best
}

func isFormOf(word, keyword string) bool {
	if ending, ok := strings.CutPrefix(word, keyword); ok {
		return ending == "" || ending == "s" || ending == "es" || ending == "'s"
	}
	return strings.HasSuffix(keyword, "y") && word == keyword[:len(keyword)-1]+"ies"
}

func bestMatch[T any](phrase string, candidates []*T, keywords func(*T) []string) (match *T, best hit) {
	tokens := words(phrase)
	for _, candidate := range candidates {
		if found := findKeyword(tokens, keywords(candidate)); found.beats(best) {
			match, best = candidate, found
		}
	}
	return match, best
}

func tradeNamed(phrase string) *trade {
	match, _ := bestMatch(phrase, trades(), func(t *trade) []string { return t.Words })
	return match
}

// tradeIn also goes by hints.
func tradeIn(phrase string) *trade {
	hinted, _ := bestMatch(phrase, trades(), func(t *trade) []string { return t.Hints })
	return cmp.Or(tradeNamed(phrase), hinted)
}

func sameThing(a, b string) bool {
	return len(words(a)) > 0 && slices.EqualFunc(words(a), words(b), func(x, y string) bool { return isFormOf(x, y) || isFormOf(y, x) })
}

var (
	sectionLead = regexp.MustCompile(`(?i)^(?:(?:an?|the|our|my|some|small|short|big|strong|simple|nice|clear|brief|little|new|maybe|` +
		`also|bit|(?:way|form) (?:for \pL+ )?to) )+`)
	sectionTail  = regexp.MustCompile(`(?i)(?: (?:info|information|details|list|too|please|as well|on it|page))+$`)
	namesSection = regexp.MustCompile(`(?i)\bsections?\b`)
	ownSection   = regexp.MustCompile(`(?i)^section (?:about|for|on|called|titled) (?:the |our |my )?(.+)$|^(.+) section$`)
	// A section of words cannot stand in for these.
	beyondWords = wordSet(`video videos blog news instagram facebook feed shop store chat search comments calendar slider slideshow carousel`)
)

// sectionIn reads a phrase that is the name of a section and no more. A name that the catalogue lacks needs the word "section".
func sectionIn(phrase string, business *trade) (label string, t *topic) {
	label = sectionTail.ReplaceAllString(sectionLead.ReplaceAllString(phrase, ""), "")
	own := ownSection.FindStringSubmatch(label)
	if own != nil {
		label = own[1] + own[2]
	}
	if cards, ok := strings.CutSuffix(label, " cards"); ok && !strings.HasSuffix(cards, "gift") {
		label = cards + "s"
	}
	label, tokens := capitalise(label), words(label)
	t, found := bestMatch(label, topics(), func(t *topic) []string { return t.Words })
	if called := topicCalled(label, business); called != nil || t != nil && found.length == len(tokens) {
		return label, cmp.Or(called, t)
	}
	switch isPlain := isTitle(label) && allBut(label, beyondWords); {
	case isPlain && tokens[0] == "featured":
		return label, topicByKey(keyOffer)
	// A keyword that only qualifies another noun, as in "photo booth", names something else.
	case isPlain && t != nil && found.end == len(tokens) && len(tokens)-found.length <= 2 && t.Kind != "" && t.Key != keyHero:
		return label, t
	case own != nil && (isPlain || len([]rune(label)) == 1 && isQuote.MatchString(label)):
		return label, otherTopic
	}
	return "", nil
}

// topicCalled knows only the names that can mean nothing but a whole section.
func topicCalled(name string, business *trade) *topic {
	name = strings.Join(words(name), " ")
	for _, t := range topics() {
		for _, known := range slices.Concat([]string{t.Key, t.Label, t.Heading}, t.Names) {
			if name != "" && name == strings.ToLower(known) {
				return t
			}
		}
	}
	if name == strings.ToLower(business.Offer) {
		return topicByKey(keyOffer)
	}
	return nil
}

// entry splits a catalogue line into its three fields.
func entry(line string) (title, text, extra string) {
	fields := append(strings.Split(line, "|"), "", "")
	return strings.TrimSpace(fields[0]), strings.TrimSpace(fields[1]), strings.TrimSpace(fields[2])
}

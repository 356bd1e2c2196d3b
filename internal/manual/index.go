package manual

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Ranking is BM25, in which a word of the heading counts as several of the text.
const (
	saturation    = 1.2
	lengthWeight  = 0.5
	headingWeight = 2.0
	// minCovered is the share of a question's weight that a passage must have to be given as its answer.
	minCovered = 0.6
	// maxQuestionBytes bounds the work on a pasted document.
	maxQuestionBytes = 2000
)

var commonWords = strings.Fields(`a about am an and any are as at be been but by can could did do does eveable for from get go goes had has
	have hello here hi how i if in into is it its just know me might my need of on or our please s should so t tell that the their them then
	there these they this to us want was way we were what when where which who why will with would you your
	add enter find make put set take up use site website app page project`)

type entry struct {
	Passage
	inHeading, inText map[string]int
	length            int
}

type index struct {
	entries []entry
	// holders counts the passages that have a term.
	holders    map[string]int
	meanLength float64
}

type hit struct {
	Passage
	score, covered float64
	inHeading      bool
}

func (h hit) answers() bool { return h.inHeading && h.covered >= minCovered }

func newIndex(passages []Passage) *index {
	x := &index{holders: map[string]int{}}
	for _, passage := range passages {
		e := entry{Passage: passage, inHeading: terms(passage.Heading), inText: terms(passage.Text)}
		for term, times := range terms(passage.Heading + " " + passage.Text) {
			x.holders[term]++
			e.length += times
		}
		x.entries, x.meanLength = append(x.entries, e), x.meanLength+float64(e.length)/float64(len(passages))
	}
	return x
}

func (x *index) search(question string) (hits []hit) {
	weights, whole := map[string]float64{}, 0.0
	for term := range terms(question[:min(len(question), maxQuestionBytes)]) {
		holders := float64(x.holders[term])
		weights[term] = math.Log(1 + (float64(len(x.entries))-holders+0.5)/(holders+0.5))
		whole += weights[term]
	}
	for _, e := range x.entries {
		found, damping := hit{Passage: e.Passage}, saturation*(1-lengthWeight+lengthWeight*float64(e.length)/x.meanLength)
		for term, weight := range weights {
			times := float64(e.inText[term])
			found.score += weight * times * (saturation + 1) / (times + damping)
			if e.inHeading[term] > 0 {
				found.score, found.inHeading = found.score+weight*headingWeight, true
			}
			if e.inHeading[term]+e.inText[term] > 0 {
				found.covered += weight / whole
			}
		}
		if found.score > 0 {
			hits = append(hits, found)
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	return hits
}

// terms counts the telling words of a text, without their endings.
func terms(text string) map[string]int {
	counts := map[string]int{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !slices.Contains(commonWords, word) {
			counts[stem(word)]++
		}
	}
	return counts
}

func stem(word string) string {
	const shortest = 3
	for _, ending := range []string{"s", "ing", "ed", "e"} {
		if rest, has := strings.CutSuffix(word, ending); has && len(rest) >= shortest && !strings.HasSuffix(word, "ss") {
			word = rest
		}
	}
	return word
}

package origin

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxReadingSteps = 20_000

// span is the part of a squeezed run that one text of the sketch accounts for.
type span struct {
	*text
	start, end int
}

// reading is one way in which the sketch can give a run.
type reading []span

func (r reading) box() *box { return r[0].in }

// written counts the bytes that stand in the source.
func (r reading) written() (count int) {
	for _, one := range r {
		if one.words != nil {
			count += one.end - one.start
		}
	}
	return count
}

// under gives the span at an offset, and the written one that is nearest to it, if there is any.
func (r reading) under(offset int) (at, nearest span) {
	index := max(slices.IndexFunc(r, func(one span) bool { return offset < one.end }), 0)
	for distance := range len(r) {
		for _, i := range []int{index - distance, index + distance} {
			if i >= 0 && i < len(r) && r[i].words != nil {
				return r[index], r[i]
			}
		}
	}
	return r[index], span{}
}

type reader struct {
	run   string
	found []reading
	steps int
}

// readings reports false if there are too many to list.
func readings(starts []*text, run string) ([]reading, bool) {
	r := reader{run: run, steps: maxReadingSteps + len(starts)}
	for _, piece := range starts {
		r.follow(piece, 0, nil)
	}
	return r.found, r.steps > 0
}

func (r *reader) follow(piece *text, at int, before reading) {
	r.steps--
	if r.steps <= 0 {
		return
	}
	switch rest := r.run[at:]; {
	case piece.words == nil:
		r.take(span{piece, at, len(r.run)}, before)
		// What is computed ends where written words begin. Two computed pieces in a row count as one.
		for _, next := range writtenAfter(piece, map[*text]bool{}) {
			for from := at + 1; from < len(r.run) && r.steps > 0; from++ {
				found := strings.Index(r.run[from:], next.squeezed)
				if found < 0 {
					break
				}
				from += found
				r.follow(next, from, append(slices.Clip(before), span{piece, at, from}))
			}
		}
	case piece.words.is(excerpt):
		if at == 0 && strings.Contains(piece.squeezed, rest) {
			r.take(span{piece, 0, len(rest)}, nil)
		}
	case strings.HasPrefix(rest, piece.squeezed):
		r.take(span{piece, at, at + len(piece.squeezed)}, before)
	}
}

func (r *reader) take(one span, before reading) {
	so := append(slices.Clip(before), one)
	if one.end < len(r.run) {
		for _, next := range one.next {
			r.follow(next, one.end, so)
		}
	} else if one.ends {
		r.found = append(r.found, so)
	}
}

func writtenAfter(piece *text, seen map[*text]bool) (written []*text) {
	for _, next := range piece.next {
		if seen[next] {
			continue
		}
		seen[next] = true
		if next.words != nil {
			written = append(written, next)
		} else {
			written = append(written, writtenAfter(next, seen)...)
		}
	}
	return written
}

// unsqueezed turns a range of squeezed text into the range of the text itself, with no blank at either end.
func unsqueezed(text string, start, end int) (from, to int) {
	counted := 0
	for at, r := range text {
		if unicode.IsSpace(r) {
			continue
		}
		if counted == start {
			from = at
		}
		counted += utf8.RuneLen(r)
		if counted == end {
			return from, at + utf8.RuneLen(r)
		}
	}
	return from, len(text)
}

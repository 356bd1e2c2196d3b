package offline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

const (
	day   = `(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b`
	until = ` ?(?:[-–—]|to|through|thru|till?|until) ?`
	days  = `(?:(?:every )?` + day + `(?:(?:` + until + `|, ?| and | ?[&/] ?)` + day +
		`)*|week(?:day|end)s?|daily|every ?day|(?:7|seven) days(?: a week)?)`
	clock     = `(?:\d{1,2}(?:[:.]\d\d)?(?: ?[ap][.` + innerDot + `]?m\b` + innerDot + `?)?|noon|midday|midnight)`
	timeRange = clock + until + `(?:` + clock + `|late)`
	times     = `(?:` + timeRange + `(?:(?: and | ?& ?)` + timeRange + `)?|24/7|24 hours)`

	closed = "Closed"
	// open stands for the days or the times that a line of hours does not give.
	open = "Open"
)

var (
	// Hours begin at a cue or with a statement of their own, so that those of a happy hour or a class are not taken.
	hoursStart = regexp.MustCompile(`(?i)\b(open(?:ing)?(?: hours| times)?|hours)(?: are| to)?(?: now)?:? |^|; *|(closed)`)
	hoursLines = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^(?:on )?(?P<days>` + days + `)(?:[:,;]| [-–—])? (?:from |are |is )?(?P<times>` + times +
			`|closed|by appointment(?: only)?)`),
		regexp.MustCompile(`(?i)^(?:from )?(?P<times>` + times + `|closed)[:,]? (?:on |from |at )?(?P<days>` + days + `)`),
		regexp.MustCompile(`(?i)^(?:from )?(?P<times>` + times + `)(?P<days>)`),
		regexp.MustCompile(`(?i)^(?:on |from )?(?P<days>` + days + `)(?P<times>)`),
	}
	hoursJoin = regexp.MustCompile(`(?i)^[,;]? +(?:and |but )?(?:(?:we are|we['’]?re) )?(?:open )?`)
	// Anything else after them may qualify them, as "except Wednesday" does.
	hoursEnd = regexp.MustCompile(`^(?: *$| *[;)]|,? (?:(?:and|with) (?:we|our|I|i|call|an?|the|my)\b|at \d+ \p{Lu})|` +
		`, \p{Lu}\pL+ \pL|, (?:we|our|call|phone|email|find|i) )`)

	weekday  = regexp.MustCompile(`(?i)\b(mon|tue|wed|thu|fri|sat|sun)\pL*(?:` + until + `(mon|tue|wed|thu|fri|sat|sun))?`)
	weekdays = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
	onlyDays = regexp.MustCompile(`(?i)^` + days + `$`)
	dayGroup = strings.NewReplacer("weekday", "mon-fri", "weekend", "sat-sun", "daily", "mon-sun", "every day", "mon-sun",
		"everyday", "mon-sun", "7 days", "mon-sun", "seven days", "mon-sun")
)

// takeHours reads and removes opening hours.
func (r *reading) takeHours(text string) string {
	for _, at := range hoursStart.FindAllStringSubmatchIndex(text, maxUnread) {
		var lines []spec.Hours
		rest := text[at[1]:]
		if at[4] >= 0 {
			rest = text[at[0]:]
		}
		for next := rest; ; next = rest[len(hoursJoin.FindString(rest)):] {
			line, size := hoursLine(next, at[2] >= 0 && lines == nil)
			if size == 0 {
				break
			}
			lines, rest = append(lines, spec.Hours{Days: r.restore(line.Days), Times: r.restore(line.Times)}), next[size:]
		}
		if lines != nil && (!isPlain(text[:at[0]]) || !hoursEnd.MatchString(rest)) {
			break
		} else if lines != nil {
			r.facts.Hours = withClosedDaysOut(append(r.facts.Hours, lines...))
			return text[:at[0]] + gap + r.takeHours(rest)
		}
	}
	return text
}

// hoursLine reads the line that text begins with. Days or times alone count only straight after a cue.
func hoursLine(text string, cued bool) (spec.Hours, int) {
	for i, pattern := range hoursLines {
		if groups := pattern.FindStringSubmatch(text); groups != nil && (cued || i < 2) {
			line := spec.Hours{Days: groups[pattern.SubexpIndex("days")], Times: groups[pattern.SubexpIndex("times")]}
			if strings.EqualFold(line.Times, closed) {
				line.Times = closed
			}
			return spec.Hours{Days: cmp.Or(capitalise(line.Days), open), Times: cmp.Or(capitalise(line.Times), open)}, len(groups[0])
		}
	}
	return spec.Hours{}, 0
}

// withClosedDaysOut keeps any day from being both open and closed.
func withClosedDaysOut(lines []spec.Hours) (kept []spec.Hours) {
	var shut uint8
	for _, line := range lines {
		if line.Times == closed {
			shut |= daysOf(line.Days)
		}
	}
	for _, line := range lines {
		if line.Times != closed {
			line.Days = without(line.Days, shut)
		}
		if line.Days != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

// without is a phrase of days less some of them. It keeps the user's wording if it loses none.
func without(phrase string, gone uint8) string {
	set := daysOf(phrase)
	if set&gone == 0 {
		return phrase
	}
	var runs []string
	for first := 0; first < len(weekdays); first++ {
		end := first
		for set&^gone&(1<<end) != 0 {
			end++
		}
		if end-first > 2 {
			runs = append(runs, weekdays[first]+" to "+weekdays[end-1])
		} else {
			runs = append(runs, weekdays[first:end]...)
		}
		first = end
	}
	return sentenceList(runs)
}

// daysOf is a bit for each weekday that a phrase names.
func daysOf(phrase string) (set uint8) {
	number := func(name string) int {
		return slices.IndexFunc(weekdays, func(day string) bool { return strings.EqualFold(day[:3], name) })
	}
	for _, groups := range weekday.FindAllStringSubmatch(dayGroup.Replace(strings.ToLower(phrase)), -1) {
		day := number(groups[1])
		for set |= 1 << day; groups[2] != "" && day != number(groups[2]); set |= 1 << day {
			day = (day + 1) % len(weekdays)
		}
	}
	return set
}

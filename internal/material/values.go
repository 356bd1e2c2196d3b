package material

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/tables"
)

const (
	maxChoices, maxOdd = 20, 5
	// A number in JavaScript keeps this many digits.
	maxDigits = 15
)

// reading is one way to read a column. Its function gives a value as JSON, or "" if the text is none of its kind.
type reading struct {
	holds string
	read  func(text string) string
}

// column finds the reading that fits nearly every value. If two fit as well and differ, the column stays text.
func (g grid) column(name string, rows []row, at int) (spec.SheetColumn, func(string) json.RawMessage) {
	column, times := spec.SheetColumn{Name: name, Holds: spec.HoldsText}, map[string]int{}
	var distinct []string
	for _, row := range rows {
		if text := row.at(at); text == "" {
			column.Empty++
		} else if times[text]++; times[text] == 1 {
			distinct = append(distinct, text)
		}
	}
	filled := len(rows) - column.Empty
	values, doubt := g.bestReading(&column, distinct, times, filled)
	column.Unique = filled > 1 && len(distinct) == filled
	if doubt != "" {
		column.Holds, column.Doubt, values = spec.HoldsText, doubt, nil
	}
	for _, text := range distinct {
		if values == nil && len(distinct) <= maxChoices && 2*len(distinct) <= filled {
			column.Choices = append(column.Choices, excerpt(text))
		} else if values != nil && values[text] == "" && len(column.Odd) < maxOdd {
			column.Odd = append(column.Odd, excerpt(text))
		}
	}
	return column, func(text string) json.RawMessage {
		switch {
		case text == "":
			return json.RawMessage("null")
		case values == nil:
			return must(json.Marshal(text))
		case values[text] == "":
			return must(json.Marshal(map[string]string{"odd": text}))
		}
		return json.RawMessage(values[text])
	}
}

var (
	isCode    = regexp.MustCompile(`^(?:0\d|\+\d{6})[\d ]*$|^\d{16,}$`)
	namesCode = regexp.MustCompile(`(?i)phone|mobile|\btel|fax|zip|post ?code|postal|plz|sku|isbn|ean\b|barcode|\bcode`)
)

// bestReading gives each text's value, or nil for a column of text. doubt is a text that reads in two ways.
func (g grid) bestReading(
	column *spec.SheetColumn, distinct []string, times map[string]int, filled int,
) (best map[string]string, doubt string) {
	if namesCode.MatchString(column.Name) || slices.ContainsFunc(distinct, isCode.MatchString) {
		return nil, ""
	}
	most := 0
	for _, way := range g.readings(distinct) {
		values, fit, misfit := map[string]string{}, 0, 0
		for _, text := range distinct {
			values[text] = way.read(text)
			if values[text] != "" {
				fit += times[text]
			} else if misfit += times[text]; 4*misfit > filled {
				fit = 0
				break
			}
		}
		if fit > most {
			best, most, doubt, column.Holds = values, fit, "", way.holds
		} else if at := slices.IndexFunc(distinct, func(text string) bool {
			return values[text] != "" && best[text] != "" && values[text] != best[text]
		}); fit == most && fit > 0 && way.holds == column.Holds && at >= 0 {
			doubt = distinct[at]
		}
	}
	hasFraction := func(text string) bool { return strings.Contains(best[text], ".") }
	if column.Holds == spec.HoldsNumber && slices.ContainsFunc(distinct, symbol.MatchString) {
		column.Holds = spec.HoldsMoney
	} else if column.Holds == spec.HoldsNumber && !slices.ContainsFunc(distinct, hasFraction) {
		column.Holds = spec.HoldsInteger
	}
	return best, doubt
}

func (g grid) readings(distinct []string) []reading {
	ways := []reading{{spec.HoldsBoolean, readBoolean}}
	marks := []string{"point", "comma"}
	all := strings.Join(distinct, " ")
	// 1.234 is a thousand only to those who write semicolons, and 1,234 is always one in pounds or dollars.
	if !g.semicolons && !strings.Contains(all, ",") || commaThousands.MatchString(all) && (g.decimal != "" || strings.ContainsAny(all, "£$")) {
		marks = marks[:1]
	}
	// Amounts in several currencies are not alike.
	if len(slices.Compact(slices.Sorted(slices.Values(symbol.FindAllString(all, -1))))) > 1 {
		marks = nil
	}
	for _, mark := range marks {
		ways = append(ways, reading{spec.HoldsNumber, func(text string) string { return readNumber(text, tables.Habits{Decimal: mark}) }})
	}
	for _, holds := range []string{spec.HoldsDate, spec.HoldsDateTime} {
		for _, order := range []string{"day-first", "month-first"} {
			if order == "day-first" || !dottedDate.MatchString(all) {
				ways = append(ways, reading{holds, func(text string) string { return readTime(text, tables.Habits{Dates: order}, holds) }})
			}
		}
	}
	return ways
}

var (
	commaThousands = regexp.MustCompile(`\d,\d{3}\b`)
	dottedDate     = regexp.MustCompile(`\d\. ?\d\d?\. ?\d{4}`)
	plainNumber    = regexp.MustCompile(`^-?\d*\.?\d+$`)
	booleans       = map[string]string{"true": "true", "yes": "true", "y": "true", "false": "false", "no": "false", "n": "false"}
)

func readBoolean(text string) string { return booleans[strings.ToLower(text)] }

func readNumber(text string, habits tables.Habits) string {
	text = strings.TrimSpace(symbol.ReplaceAllString(text, ""))
	read, err := habits.Read(tables.Number, text)
	if err != nil || !plainNumber.MatchString(read) || len(strings.Trim(read, "-0.")) > maxDigits+1 {
		return ""
	}
	number, _ := strconv.ParseFloat(read, 64) // It has the form of one.
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func readTime(text string, habits tables.Habits, holds string) string {
	if len(text) > len("Wednesday, 30 September 2027 12:00:00 AM") {
		return ""
	}
	read, err := habits.Read(tables.Date, text)
	if err != nil {
		return ""
	}
	clocks, form := []string{""}, time.DateOnly
	if holds == spec.HoldsDateTime {
		clocks, form = []string{"", " 15:04", " 15:04:05", "T15:04", "T15:04:05", " 3:04 PM", " 3:04:05 PM"}, "2006-01-02T15:04:05"
	}
	for _, day := range []string{"2006-1-2", "2006/1/2", "2006-Jan-2", "2006-January-2", "Jan 2, 2006", "January 2, 2006"} {
		for _, clock := range clocks {
			if at, err := time.Parse(day+clock, read); err == nil {
				return strconv.Quote(at.Format(form))
			}
		}
	}
	return ""
}

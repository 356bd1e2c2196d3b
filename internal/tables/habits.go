package tables

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/refusal"
)

// Habits settle what a value cannot say for itself. Without them, one that reads two ways is refused.
type Habits struct {
	Dates   string `query:"dates" doc:"day-first or month-first, for dates such as 01/02/2027."`
	Decimal string `query:"decimal" doc:"point or comma, for numbers such as 1,234."`

	// pointInDoubt is set for a file with semicolons, whose makers write a thousand as 1.000.
	pointInDoubt bool
}

func (h Habits) check() error {
	if !slices.Contains([]string{"", "day-first", "month-first"}, h.Dates) {
		return refusal.New(http.StatusBadRequest, "dates must be day-first or month-first")
	} else if !slices.Contains([]string{"", "point", "comma"}, h.Decimal) {
		return refusal.New(http.StatusBadRequest, "decimal must be point or comma")
	}
	return nil
}

// Zoned reports whether its values are instants, which are shown in the DB's zone.
func (c Column) Zoned() bool { return c.Kind == Moment && !strings.Contains(c.Type, "without") }

// Expects says what to type, if that is not plain.
func (c Column) Expects() string {
	switch c.Kind {
	case Integer:
		return "a whole number"
	case Number:
		return "a number such as 12.50"
	case Boolean:
		return "yes or no"
	case Date:
		return "a date such as 2027-01-31"
	case Moment:
		return "a time such as 2027-01-31 14:30"
	case Choice:
		return "one of " + strings.Join(c.Choices, ", ")
	case JSON:
		return "JSON"
	case List:
		return "a list such as {red,green}"
	default:
		return ""
	}
}

// Read is for a value that has no table yet.
func (h Habits) Read(kind Kind, text string) (string, error) { return h.read(Column{Kind: kind}, text) }

// read turns a value as people write it into Postgres's text. What is that already stays as it is.
func (h Habits) read(c Column, text string) (string, error) {
	trimmed := strings.TrimSpace(text)
	switch c.Kind {
	case Integer, Number:
		return h.number(trimmed, c.Kind == Integer)
	case Date, Moment:
		if c.Kind == Moment && !c.Zoned() && offset.MatchString(trimmed) { // which Postgres would drop
			return "", fmt.Errorf("it keeps no time zone, so give %.40q without its offset", trimmed)
		}
		return h.date(trimmed)
	case Choice:
		alike := func(choice string) bool { return strings.EqualFold(choice, trimmed) }
		if at := slices.IndexFunc(c.Choices, alike); at >= 0 && !slices.Contains(c.Choices, text) {
			return c.Choices[at], nil
		}
	case List:
		var items []json.RawMessage
		if strings.HasPrefix(trimmed, "[") && json.Unmarshal([]byte(trimmed), &items) == nil {
			return listOf(items), nil
		}
	case Bytes:
		if text != "" && !strings.HasPrefix(text, `\x`) {
			return "", errors.New(`it takes bytes in hexadecimal, such as \x00ff`)
		}
	default:
	}
	return text, nil
}

// FromJSON is a JSON string's text, nil for null, and anything else as it is written, so that no digit is lost.
func FromJSON(value json.RawMessage) (text *string) {
	if json.Unmarshal(value, &text) != nil {
		return new(string(value))
	}
	return text
}

func listOf(items []json.RawMessage) string {
	parts := make([]string, len(items))
	for i, item := range items {
		var inner []json.RawMessage
		if text := FromJSON(item); text == nil {
			parts[i] = "NULL"
		} else if json.Unmarshal(item, &inner) == nil {
			parts[i] = listOf(inner)
		} else {
			parts[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(*text) + `"`
		}
	}
	return "{" + strings.Join(parts, ",") + "}"
}

var (
	withPoint  = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?([eE][-+]?\d+)?$`)
	withComma  = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?([eE][-+]?\d+)?$`)
	typography = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "−", "-")
	fromPoint  = strings.NewReplacer(",", "", " ", "", "'", "")
	fromComma  = strings.NewReplacer(".", "", " ", "", "'", "", ",", ".")
)

func (h Habits) number(text string, whole bool) (string, error) {
	if strings.Trim(text, "-0123456789") == "" {
		return text, nil
	}
	read := typography.Replace(text)
	point, comma := h.Decimal != "comma" && withPoint.MatchString(read), h.Decimal != "point" && withComma.MatchString(read)
	inDoubt := strings.Contains(read, ",") || h.pointInDoubt && strings.Contains(read, ".")
	switch {
	case point && comma && inDoubt:
		return "", fmt.Errorf("%q can be read in two ways; write it as %s or %s, or say which mark is the decimal one", text,
			strings.NewReplacer(",", "", ".", "").Replace(read), strings.ReplaceAll(read, ",", ".")+"0")
	case point:
		read = fromPoint.Replace(read)
	case comma:
		read = fromComma.Replace(read)
	case h.Decimal == "comma" && strings.Contains(read, "."):
		return "", fmt.Errorf("%.40q is no number with a decimal comma", text)
	}
	if digits, fraction, _ := strings.Cut(read, "."); whole && strings.Trim(fraction, "0") == "" {
		return digits, nil
	}
	return read, nil
}

var (
	yearLast = regexp.MustCompile(`^(\d\d?)([./-]) ?(\d\d?)[./-] ?(\d{4}|\d\d)\b,?(.*)$`)
	// Postgres would take the first number of 5 Jan 27 for the year.
	namedMonth = regexp.MustCompile(`^(\d\d?)[ .-]+(\pL{3,9})[ .,-]+(\d{4}|\d\d)\b,?(.*)$`)
	offset     = regexp.MustCompile(`:[\d.]+ ?[-+][0:]*[1-9][\d:]*$`)
	fullYear   = regexp.MustCompile(`\d{4}|^-?\pL+$`)
)

func (h Habits) date(text string) (string, error) {
	if len(text) > 4 && text[4] == '-' && text[1] != '-' && text[2] != '-' {
		return text, nil
	}
	shortYear := fmt.Errorf("%.40q needs a year of four digits, as in 2027-01-31", text)
	if parts := namedMonth.FindStringSubmatch(text); parts != nil && len(parts[3]) == 4 {
		return fmt.Sprintf("%s-%s-%s%s", parts[3], parts[2], parts[1], parts[4]), nil
	}
	parts := yearLast.FindStringSubmatch(text)
	if parts == nil && (fullYear.MatchString(text) || text == "") {
		return text, nil
	} else if parts == nil || len(parts[4]) < 4 {
		return "", shortYear
	}
	day, _ := strconv.Atoi(parts[1]) // They are digits.
	month, _ := strconv.Atoi(parts[3])
	var plain string
	if parts[2] == "." || day > 12 || day == month {
		plain = "day-first"
	} else if month > 12 {
		plain = "month-first"
	}
	switch cmp.Or(h.Dates, plain) {
	case "":
		return "", fmt.Errorf("%.40q can be read in two ways; say whether the day or the month comes first, or write it as 2027-01-31",
			text)
	case "month-first":
		day, month = month, day
	}
	return fmt.Sprintf("%s-%02d-%02d%s", parts[4], month, day, parts[5]), nil
}

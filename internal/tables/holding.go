package tables

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	// HoldingTime bounds a search of all tables.
	HoldingTime = 2 * time.Second

	maxNeighbours = 12
	// Text this long is also found as a part of a value, as one paragraph of several is.
	minPassageBytes = 40
)

// ErrNotSearched says that the time ran out before a text was found.
var ErrNotSearched = errors.New("the tables are too large to search")

var (
	amount        = regexp.MustCompile(`^\D{0,6}?(\d{1,12}(?:[.,\s\x{a0}\x{202f}]\d{3}){0,3})(?:[.,](\d{1,2}))?\D{0,6}$`)
	notDigit      = regexp.MustCompile(`\D`)
	searchedKinds = []Kind{Text, Choice}
)

// Holder is where a text that a page shows is kept.
type Holder struct {
	Table  Name
	Column string
	// Row is empty if several hold the text, and nothing around it tells them apart.
	Row string

	nearness int
}

// Holding finds the rows that hold a text: the best of each table that ties for best. Among equal rows, the best also holds
// the texts around it, of which the nearest come first. A formatted number is found only in a row that holds one of those.
func (db *DB) Holding(ctx context.Context, text string, around []string) (best []Holder, _ error) {
	ctx, cancel := context.WithTimeout(ctx, HoldingTime)
	defer cancel()
	all, err := db.relations(ctx)
	slices.SortStableFunc(all, func(a, b relation) int { return cmp.Compare(a.Estimate, b.Estimate) })
	for i := 0; i < len(all) && err == nil; i++ {
		var table *Table
		var found *Holder
		table, err = db.Table(ctx, nameOf(all[i].Schema, all[i].Name).ID)
		if err == nil {
			found, err = table.holding(ctx, text, around[:min(len(around), maxNeighbours)])
		}
		if found != nil && (best == nil || found.nearness > best[0].nearness) {
			best = []Holder{*found}
		} else if found != nil && found.nearness == best[0].nearness {
			best = append(best, *found)
		}
	}
	if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return best, err
	} else if best == nil {
		return nil, ErrNotSearched
	}
	return best, nil
}

func (t *Table) holding(ctx context.Context, text string, around []string) (*Holder, error) {
	var args arguments
	clean := func(text string) string {
		return args.add(strings.TrimSpace(strings.ReplaceAll(text, "\x00", ""))) + "::text"
	}
	trimmed := func(c Column) string { return "btrim(" + c.sql() + `::text, E' \t\r\n')` }
	columns := slices.DeleteFunc(t.Shown(), func(c Column) bool { return c.RefersTo != "" })
	texts := slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return !slices.Contains(searchedKinds, c.Kind) })
	if len(texts) == 0 {
		return nil, nil
	}
	wanted, nearness := clean(text), "0"
	for i, neighbour := range around {
		if strings.TrimSpace(neighbour) != strings.TrimSpace(text) {
			nearness += fmt.Sprintf(" + CASE WHEN %s IN (%s) THEN %d ELSE 0 END", clean(neighbour), each(texts, trimmed), 1<<(maxNeighbours-i))
		}
	}
	var which string
	for i, c := range columns {
		var holds string
		switch numbers := numbersIn(text); {
		case slices.Contains(searchedKinds, c.Kind) && len(text) >= minPassageBytes:
			holds = fmt.Sprintf("strpos(%s::text, %s) > 0", c.sql(), wanted)
		case slices.Contains(searchedKinds, c.Kind):
			holds = trimmed(c) + " = " + wanted
		case (c.Kind == Integer || c.Kind == Number) && !c.Key && numbers != "":
			holds = fmt.Sprintf("%s IN (%s) AND %s > 0", c.sql(), numbers, nearness)
		default:
			continue
		}
		which += fmt.Sprintf(" WHEN %s THEN %d", holds, i)
	}
	rows, err := Read[struct {
		Key             json.RawMessage
		Place, Nearness int
	}](ctx, t.db, fmt.Sprintf(`SELECT ARRAY[%s::text] AS key, CASE %s END AS place, %s AS nearness FROM %s t
		WHERE CASE %[2]s END IS NOT NULL ORDER BY 3 DESC LIMIT 2`, strings.Join(t.identity(), "::text, "), which, nearness, t.quoted), args...)
	if len(rows) == 0 || err != nil {
		return nil, err
	}
	found := &Holder{Table: t.Name, Column: columns[rows[0].Place].Name, nearness: rows[0].Nearness}
	if len(rows) == 1 || rows[1].Nearness < rows[0].Nearness {
		found.Row = base64.RawURLEncoding.EncodeToString(rows[0].Key)
	}
	return found, nil
}

// numbersIn reads an amount such as "$1,208.50", and lists it for SQL in units and in hundredths. It holds only digits.
func numbersIn(text string) string {
	found := amount.FindStringSubmatch(strings.TrimSpace(text))
	if found == nil {
		return ""
	}
	whole, hundredths := notDigit.ReplaceAllString(found[1], ""), (found[2] + "00")[:2]
	return fmt.Sprintf("%s.%s, %[1]s%[2]s", whole, hundredths)
}

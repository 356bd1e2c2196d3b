package handedit

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/spec"
)

// MergeSite makes to newest the changes that turned seen into mine. Where both changed one thing mine wins, and clean is false.
func MergeSite(seen, mine, newest spec.Site) (merged spec.Site, clean bool, err error) {
	var values [3]any
	if err := recode([]spec.Site{seen, mine, newest}, &values); err != nil {
		return merged, false, err
	}
	var m merger
	err = recode(m.value(values[0], values[1], values[2]), &merged)
	return merged, !m.contested, err
}

func recode(from, into any) error {
	encoded, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(encoded, into)
	}
	return errs.While("merging a site", err)
}

// merger joins JSON values, in which nil stands for one that is absent.
type merger struct{ contested bool }

func (m *merger) value(base, mine, theirs any) any {
	if reflect.DeepEqual(base, mine) {
		return theirs
	} else if reflect.DeepEqual(base, theirs) || reflect.DeepEqual(mine, theirs) {
		return mine
	}
	baseFields, wasObject := base.(map[string]any)
	myFields, isObject := mine.(map[string]any)
	if theirFields, ok := theirs.(map[string]any); ok && isObject && wasObject {
		return m.object(baseFields, myFields, theirFields)
	}
	baseList, _ := base.([]any)
	myList, isList := mine.([]any)
	if theirList, ok := theirs.([]any); ok || isList { // An empty list is left out.
		return m.list(baseList, myList, theirList)
	}
	m.contested = true
	return mine
}

func (m *merger) object(base, mine, theirs map[string]any) map[string]any {
	merged := maps.Clone(theirs)
	maps.Copy(merged, mine)
	for key := range merged {
		merged[key] = m.value(base[key], mine[key], theirs[key])
	}
	return merged
}

func (m *merger) list(base, mine, theirs []any) (merged []any) {
	baseOrder, baseByName := identify(base, base)
	leading, mineByName := identify(base, mine)
	other, theirsByName := identify(base, theirs)
	if slices.Equal(within(leading, baseByName), within(baseOrder, mineByName)) { // The person moved nothing.
		leading, other = other, leading
	}
	order, next := slices.Clone(leading), 0
	for _, name := range other {
		if at := slices.Index(order, name); at >= 0 {
			next = at + 1
		} else {
			order, next = slices.Insert(order, next, name), next+1
		}
	}
	for _, name := range order {
		if entry := m.value(baseByName[name], mineByName[name], theirsByName[name]); entry != nil {
			merged = append(merged, entry)
		}
	}
	return merged
}

func within(names []string, set map[string]any) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return set[name] == nil })
}

// identify names a list's entries. One that stands where one of the base's has gone is that one, reworded.
func identify(base, list []any) (order []string, byName map[string]any) {
	before, byName := namesOf(base), map[string]any{}
	order = namesOf(list)
	for i, name := range order {
		fields, _ := list[i].(map[string]any)
		if fields["id"] == nil && i < len(before) && !slices.Contains(before, name) && !slices.Contains(order, before[i]) {
			order[i] = before[i]
		}
		byName[order[i]] = list[i]
	}
	return order, byName
}

func namesOf(list []any) (names []string) {
	met := map[string]int{}
	for _, entry := range list {
		if fields, ok := entry.(map[string]any); ok {
			entry = []any{fields["id"], fields["title"], fields["label"]}
		}
		name := fmt.Sprint(entry)
		met[name]++
		names = append(names, fmt.Sprint(met[name], " ", name))
	}
	return names
}

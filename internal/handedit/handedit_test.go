package handedit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/spec"
)

func TestFilesKeepBothSidesAndThePersonWinsAContest(t *testing.T) {
	seen := spec.Tree{"both": []byte("a\nb\nc\n"), "fought": []byte("one\n"), "gone": []byte("x"), "untouched": []byte("old")}
	newest := spec.Tree{"both": []byte("a\nb\nC\n"), "fought": []byte("two\n"), "gone": []byte("y"), "untouched": []byte("new"), "theirs": {}}
	merged, contested := handedit.MergeFiles(seen, map[string][]byte{
		"both": []byte("A\nb\nc\n"), "fought": []byte("three\n"), "gone": nil, "untouched": []byte("old"), "empty": {},
	}, newest)
	assert.Equal(t, spec.Tree{
		"both": []byte("A\nb\nC\n"), "fought": []byte("three\n"), "untouched": []byte("new"), "theirs": {}, "empty": {},
	}, merged)
	assert.Equal(t, []string{"fought", "gone"}, contested)
}

func TestAnEditIsStoredWhole(t *testing.T) {
	edit := handedit.Edit{
		Base: 2, Files: map[string][]byte{"gone": nil, "empty": {}}, Uploads: []spec.Upload{{Name: "a.png", Data: []byte{1, 2}}},
	}
	encoded, err := edit.Encode()
	require.NoError(t, err)
	read, err := handedit.Decode(encoded)
	require.NoError(t, err)
	assert.Equal(t, edit, read)
}

// menu reads "tea=2 cake=3".
func menu(items string) spec.Site {
	section := spec.Section{ID: "menu", Kind: spec.SectionMenu, Heading: "Menu"}
	for item := range strings.FieldsSeq(items) {
		title, value, _ := strings.Cut(item, "=")
		section.Items = append(section.Items, spec.Item{Title: title, Value: value})
	}
	return spec.Site{Sections: []spec.Section{section}}
}

func TestASitesItemsMerge(t *testing.T) {
	for _, c := range []struct {
		mine, theirs, want string
		clean              bool
	}{
		{"chai=1 b=2 c=3", "a=9 b=2 c=3", "chai=9 b=2 c=3", true},
		{"chai=1 b=2 c=3", "assam=1 b=2 c=3", "chai=1 b=2 c=3", false},
		{"c=3 a=1 b=2", "a=1 b=5 d=4 c=3", "c=3 a=1 b=5 d=4", true},
		{"a=7 b=2 c=3", "c=3 b=2 a=1", "c=3 b=2 a=7", true},
		{"a=1 c=3", "x=0 a=1 b=2 c=3", "x=0 a=1 c=3", true},
		{"a=1 b=8 c=3", "a=1 c=3", "a=1 b=8 c=3", false},
		{"a=1 b=2 c=3 d=4", "a=1 b=2 c=3 e=5", "a=1 b=2 c=3 d=4 e=5", true},
		{"", "a=1 b=2 c=3 e=5", "e=5", true},
	} {
		merged, clean, err := handedit.MergeSite(menu("a=1 b=2 c=3"), menu(c.mine), menu(c.theirs))
		require.NoError(t, err)
		assert.Equal(t, menu(c.want), merged, "%s with %s", c.mine, c.theirs)
		assert.Equal(t, c.clean, clean, "%s with %s", c.mine, c.theirs)
	}
}

func TestWhatThePersonSetOnASiteAlwaysSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 1))
	changed := func(who string) (site spec.Site) {
		for _, i := range random.Perm(6)[random.IntN(3):] {
			heading := []string{"old", who}[random.IntN(2)]
			site.Sections = append(site.Sections, spec.Section{ID: fmt.Sprint("s", i), Heading: heading})
		}
		return site
	}
	var seen spec.Site
	for i := range 5 {
		seen.Sections = append(seen.Sections, spec.Section{ID: fmt.Sprint("s", i), Heading: "old"})
	}
	for range 300 {
		mine := changed("mine")
		merged, _, err := handedit.MergeSite(seen, mine, changed("theirs"))
		require.NoError(t, err)
		ids := map[string]bool{}
		for _, section := range merged.Sections {
			require.False(t, ids[section.ID], "a section is there twice")
			ids[section.ID] = true
		}
		for _, section := range mine.Sections {
			if section.Heading == "mine" {
				require.Contains(t, merged.Sections, section)
			}
		}
		for _, section := range seen.Sections {
			if !slices.ContainsFunc(mine.Sections, func(kept spec.Section) bool { return kept.ID == section.ID }) {
				require.False(t, ids[section.ID], "a removed section came back")
			}
		}
	}
}

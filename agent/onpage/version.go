package onpage

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/origin"
)

const (
	// MaxEdits is how many one save holds.
	MaxEdits = 200

	keptApps = 4
)

// The source of the versions that were clicked lately, by commit.
var readLately, _ = lru.New[string, func() *origin.App](keptApps) // The size is valid.

// Version is one that is being edited.
type Version struct {
	session.Version
	Files spec.Tree
}

func (v Version) source() *origin.App {
	read, known := readLately.Get(v.Commit)
	if !known {
		read = sync.OnceValue(func() *origin.App { return origin.Read(v.Files) })
		readLately.Add(v.Commit, read)
	}
	return read()
}

// Editable describes the version.
func (v Version) Editable() Editable {
	found := Editable{Version: v.Number, Kind: "app", Choices: v.choices(), Kinds: []Kind{}, Outline: v.begin().outline()}
	if v.Source.Site != nil {
		found.Kind, found.Kinds = "site", kinds()
	}
	return found
}

// Try says what some edits would give. Their pictures need no data.
func (v Version) Try(edits []Edit) (Trial, error) {
	d := v.begin()
	d.trying = true
	if err := d.apply(edits); err != nil {
		return Trial{}, err
	}
	trial := Trial{Outline: d.outline()}
	_, err := d.finish()
	if err == nil {
		trial.CSS = d.css
		trial.Art, err = d.art()
	}
	return trial, err
}

// Change turns some edits into what Save takes. After an earlier save, even edits that lead back to the version are a change.
func (v Version) Change(edits []Edit, after string) (handedit.Edit, error) {
	d := v.begin()
	if err := d.apply(edits); err != nil {
		return handedit.Edit{}, err
	}
	made, err := d.finish()
	made.After = after
	sameSite := model.JSON(made.Site) == model.JSON(v.Source.Site)
	if err == nil && after == "" && sameSite && handedit.Applied(v.Files, made.Files).Equal(v.Files) {
		err = refuse("Nothing has changed.")
	}
	return made, err
}

func refuse(format string, args ...any) error {
	return refusal.New(http.StatusUnprocessableEntity, format, args...)
}

// draft is a version with some edits made to it.
type draft struct {
	Version
	trying bool

	site    *siteDraft // nil for an app
	code    codeDraft
	styling *styling // nil if there is no theme to change
	css     string
	// told is what each edit did, for the version's summary.
	told []string
}

func (v Version) begin() *draft {
	d := &draft{Version: v, styling: v.styling(), code: codeDraft{Version: v, strings: map[origin.Words]splices{}}}
	if v.Source.Site != nil {
		d.site = newSiteDraft(v.Source.Brief, *v.Source.Site)
	}
	return d
}

func (d *draft) apply(edits []Edit) error {
	if len(edits) > MaxEdits {
		return refuse("One save holds at most %d changes. Save these in two parts.", MaxEdits)
	}
	for _, edit := range edits {
		told, err := d.applyOne(edit)
		if err != nil {
			return err
		} else if !slices.Contains(d.told, told) {
			d.told = append(d.told, told)
		}
	}
	if d.site != nil {
		d.site.followName()
	}
	return nil
}

func (d *draft) applyOne(edit Edit) (told string, err error) {
	edit.Text, err = cleaned(edit.Text)
	if err != nil {
		return "", err
	}
	var picture *spec.Upload
	if edit.Op == OpPicture && edit.Picture != nil {
		picture, err = uploadOf(*edit.Picture, d.trying)
		if err != nil {
			return "", err
		}
	}
	switch inSite := strings.HasPrefix(edit.Target, "/"); {
	case edit.Op == OpTheme:
		return d.styling.change(edit.Theme)
	case inSite && d.site == nil:
		return "", errIsCode
	case inSite:
		return d.site.apply(edit, picture)
	}
	return d.code.apply(edit, picture)
}

// cleaned takes text as people paste it.
func cleaned(text string) (string, error) {
	text = strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\ufeff", "").Replace(text))
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if len(text) > spec.MaxTextBytes {
		return "", refuse("A text can be at most %d bytes long.", spec.MaxTextBytes)
	} else if !utf8.ValidString(text) || strings.ContainsFunc(text, isControl) {
		return "", refuse("The text holds an invisible control character. Type it again instead of pasting it.")
	}
	return text, nil
}

func (d *draft) finish() (made handedit.Edit, err error) {
	made = handedit.Edit{Base: d.Number, Summary: summary(d.told), Files: map[string][]byte{}}
	files, err := d.code.finish(&made)
	if err != nil {
		return made, err
	}
	files, d.css, err = d.styling.finish(files, d.site, &made)
	if err != nil {
		return made, err
	}
	for _, name := range files.Changed(d.Files) {
		made.Files[name] = files[name]
	}
	if d.site != nil {
		err = d.site.finish(&made)
	}
	return made, err
}

func (d *draft) outline() Outline {
	outline := Outline{Theme: d.styling.theme(), Sections: []Section{}, Details: []Detail{}}
	if d.site != nil {
		outline.Sections, outline.Details = d.site.sections(), d.site.details()
	}
	return outline
}

func summary(told []string) string {
	switch len(told) {
	case 0:
		return ""
	case 1:
		return told[0] + "."
	case 2:
		return told[0] + ", and made one more change."
	}
	return fmt.Sprintf("%s, and made %d more changes.", told[0], len(told)-1)
}

// quoted is short enough for a summary or a refusal.
func quoted(text string) string {
	const most = 40
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > most {
		letters = append(letters[:most], '…')
	}
	return "“" + string(letters) + "”"
}

var (
	errNoTarget = refuse("That part is not in this version. Reload the page, and try again.")
	errIsCode   = refuse("This app is code, so it has no sections to change. Ask for it in the chat.")
)

// splices are new words for ranges of one text.
type splices []splice

type splice struct {
	start, end int
	text       string
}

// with replaces any earlier one that it overlaps.
func (s splices) with(next splice) splices {
	return append(slices.DeleteFunc(s, func(old splice) bool {
		return old.start == next.start || old.start < next.end && next.start < old.end
	}), next)
}

func (s splices) in(text string) string {
	for _, one := range slices.SortedFunc(slices.Values(s), func(a, b splice) int { return b.start - a.start }) {
		text = text[:one.start] + one.text + text[one.end:]
	}
	return text
}

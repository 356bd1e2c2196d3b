package onpage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/eveable/eveable/internal/tables"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/origin"
)

const (
	nothingToChange = "There are no words and no picture to change here."
	severalPlaces   = "The same is written in several places, and it is not certain which this is."
)

// Search finds a text in the preview's database, as tables.DB.Holding does. With no database it finds nothing.
type Search func(ctx context.Context, text string, around []string) ([]tables.Holder, error)

// Locate says where a clicked element comes from.
func (v Version) Locate(ctx context.Context, element origin.Element, search Search) Place {
	found := v.source().Find(element)
	var place Place
	inSpec := false
	if site := v.Source.Site; site != nil {
		place, inSpec = newSiteDraft(v.Source.Brief, *site).locate(element)
	}
	if !inSpec {
		inSite := place
		place = v.inCode(ctx, element, found, search)
		place.Section, place.Item, place.Logo = inSite.Section, inSite.Item, cmp.Or(inSite.Logo, place.Logo)
	}
	place.File, place.Line = found.File, found.Line
	told := []string{place.Context}
	if found.Line > 0 {
		told = append(told, fmt.Sprintf("Source: %s:%d", found.File, found.Line))
	} else if found.File != "" {
		told = append(told, "The page's file: "+found.File)
	}
	place.Context = strings.TrimSpace(strings.Join(told, "\n"))
	return place
}

func (v Version) inCode(ctx context.Context, element origin.Element, found origin.Found, search Search) Place {
	place := Place{Kind: Unknown}
	if found.Logo != nil {
		place.Logo = codeTarget{Picture: found.Logo}.String()
	}
	holders, err := holdersOf(ctx, found.Computed, element.Around, search)
	wholeIsWritten := found.Words != nil && strings.TrimSpace(found.Before+found.After) == ""
	switch {
	case err != nil:
		if !errors.Is(err, tables.ErrNotSearched) {
			slog.WarnContext(ctx, "searching a preview's data", "error", err)
		}
		place.Reason = "This may come from the app's data, which could not be searched just now."
	case len(holders) > 0 && wholeIsWritten:
		place.Reason = "These words are both in the app's code and in its data, and it is not certain which this is."
	case len(holders) > 1:
		place.Reason = "This comes from the app's data, where more than one table has it."
	case len(holders) == 1:
		row := holders[0]
		place.Kind, place.Row = InRow, &Row{Table: row.Table.ID, TableName: row.Table.Name, ID: row.Row, Column: row.Column}
		place.Reason = "This comes from the app's data, in the table " + quoted(row.Table.Name) + "."
		place.Context = fmt.Sprintf("It shows data: column %q of table %q", row.Column, row.Table.Name)
	case found.Several:
		place.Reason = severalPlaces
	case found.Relied:
		place.Kind, place.Reason = InSource, "The app also stores or compares these words, so changing them here could break it."
	case found.Words != nil:
		v.offerWords(found, &place)
	case found.Picture != nil:
		v.offerPicture(found, &place)
	case strings.TrimSpace(element.Text+element.Picture) == "":
		place.Reason = nothingToChange
	default:
		place.Reason = "The app works this out by itself."
	}
	return place
}

func holdersOf(ctx context.Context, texts, around []string, search Search) (holders []tables.Holder, err error) {
	for i := 0; i < len(texts) && len(holders) == 0 && err == nil; i++ {
		if texts[i] != "" {
			holders, err = search(ctx, texts[i], around)
		}
	}
	return holders, err
}

// offerWords first tries a change, so that nobody types what cannot be saved.
func (v Version) offerWords(found origin.Found, place *Place) {
	words := *found.Words
	whole, _ := v.source().Text(words)
	changed, err := origin.Reword(v.Files[words.File], words, whole+"?")
	place.Kind = InSource
	if v.allows(words.File, changed, err, place) {
		place.Target, place.Label, place.Required = codeTarget{Words: &words, Spoken: found.Spoken}.String(), "Text", true
		place.Text, place.Before, place.After = whole[words.Start:words.End], found.Before, found.After
	}
}

func (v Version) offerPicture(found origin.Found, place *Place) {
	const trial = "/trial.png"
	picture, file := *found.Picture, found.Picture.File
	var changed []byte
	var err error
	if len(picture.Sources) > 0 {
		file = picture.Sources[0].File
		changed, err = origin.Reword(v.Files[file], picture.Sources[0], trial)
	} else {
		changed, err = picture.Put(v.Files[file], trial, "")
	}
	place.Kind = InSource
	if !v.allows(file, changed, err, place) {
		return
	}
	place.Target, place.Label, place.Picture = codeTarget{Picture: &picture}.String(), "Picture", true
	if found.Logo != nil {
		place.Label, place.Logo = "Logo", place.Target
	}
	if picture.Alt != nil {
		place.Text, _ = v.source().Text(*picture.Alt)
	}
}

func (v Version) allows(file string, changed []byte, err error, place *Place) bool {
	if err != nil {
		place.Reason = cannotRewrite
	} else if code.NewDraft(v.Files).Apply(file, changed) != nil {
		place.Reason = "This belongs to a ready-made part of the app that cannot be changed."
	}
	return place.Reason == ""
}

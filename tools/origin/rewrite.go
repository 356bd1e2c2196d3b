package origin

import (
	"bytes"
	"fmt"

	"github.com/eveable/eveable/internal/syntax"
)

// Text is the whole string that words are a range of. It reports false if they are not this app's.
func (a *App) Text(words Words) (string, bool) {
	if file := a.project[words.File]; file != nil {
		if all := file.Strings(); words.Number >= 0 && words.Number < len(all) {
			text := all[words.Number].Text
			return text, 0 <= words.Start && words.Start <= words.End && words.End <= len(text)
		}
	}
	return "", false
}

// Reword gives the whole string that words are a range of a new value. Earlier calls move no string.
func Reword(source []byte, words Words, text string) ([]byte, error) {
	changed, err := syntax.Reword(words.File, asModule(words.File, source), words.Number, text)
	if isJSON(words.File) {
		changed = bytes.TrimPrefix(changed, []byte(jsonOpening))
	}
	return changed, err
}

// Put shows the image at an address where the picture has no Sources. It moves the strings and elements that follow.
func (p Picture) Put(source []byte, address, alt string) ([]byte, error) {
	value := syntax.Quote(address)
	switch p.Prop {
	case "":
		if p.Address == "" || bytes.Count(source, []byte(p.Address)) != 1 {
			return nil, syntax.ErrNoRewrite
		}
		return bytes.Replace(source, []byte(p.Address), []byte(address), 1), nil
	case "logo":
		value = fmt.Sprintf(`<img src=%s alt="" />`, value)
	case "image":
		value = fmt.Sprintf(`{ src: %s, alt: %s }`, value, syntax.Quote(alt))
	case "src":
	default:
		return nil, syntax.ErrNoRewrite
	}
	return syntax.SetProp(p.File, source, p.Element, p.Prop, value)
}

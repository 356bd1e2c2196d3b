// Package brand keeps the team's brand kit, and holds designs to it.
package brand

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/secrets"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
)

// The limits of a kit, in characters.
const (
	MaxName = 80
	MaxTone = 1000
)

const setting = "brand"

// Kit is the brand, with the picture that its Logo names.
type Kit struct {
	spec.Brand
	Picture []byte `json:"picture,omitempty"`
}

// Load gives the zero kit if none was saved.
func Load(ctx context.Context, stored *store.Store) (Kit, error) {
	data, err := store.Optional(stored.Settings().Get(ctx, setting))
	if err != nil {
		return Kit{}, err
	}
	return decode(data)
}

func decode(data []byte) (kit Kit, _ error) {
	if data == nil {
		return kit, nil
	}
	return kit, errs.While("reading the brand kit", json.Unmarshal(data, &kit))
}

// Save replaces the kit. Without a picture, the logo stays if the kit names one.
func Save(ctx context.Context, stored *store.Store, kit Kit) error {
	if err := kit.tidy(); err != nil {
		return refusal.New(http.StatusUnprocessableEntity, "%v", err)
	}
	return stored.Settings().Change(ctx, setting, func(data []byte) ([]byte, error) {
		old, err := decode(data)
		if err != nil {
			return nil, err
		} else if err := revision.Check(ctx, old.Brand); err != nil {
			return nil, err
		}
		if len(kit.Picture) == 0 && kit.Logo != "" {
			kit.Logo, kit.Picture = old.Logo, old.Picture
		}
		return json.Marshal(kit)
	})
}

func (k *Kit) tidy() error {
	k.Name, k.Tone = markdown.OneLine(k.Name), strings.TrimSpace(strings.ReplaceAll(k.Tone, "\r\n", "\n"))
	if utf8.RuneCountInString(k.Name) > MaxName || utf8.RuneCountInString(k.Tone) > MaxTone {
		return fmt.Errorf("the name can have up to %d characters, and the tone %d", MaxName, MaxTone)
	} else if words := k.Name + "\n" + k.Tone; secrets.Redact(words) != words {
		return fmt.Errorf("%q holds what looks like a password or a key; take it out", secrets.Redact(words))
	}
	for _, given := range []*string{&k.Primary, &k.Accent, &k.Background} {
		*given = strings.TrimSpace(*given)
		if *given == "" {
			continue
		}
		value, known := colour.Exact(*given)
		if !known {
			value, known = colour.Exact("#" + *given)
		}
		if !known {
			return fmt.Errorf("%.40q is not a colour; write one as #1f6f43", *given)
		}
		*given = value.String()
	}
	if len(k.Picture) > 0 {
		ready, err := photo.ForTheWeb(spec.Upload{Data: k.Picture})
		if err != nil {
			return fmt.Errorf("the logo cannot be used: %w", err)
		} else if len(ready.Data) > photo.MaxSeenBytes {
			return fmt.Errorf("the logo is larger than %d MiB", photo.MaxSeenBytes>>20)
		}
		k.Logo, k.Picture = fmt.Sprintf("logo-%.8x%s", sha256.Sum256(ready.Data), photo.Extensions[ready.MediaType]), ready.Data
	}
	return (&spec.Look{HeadingFont: spec.Font(k.HeadingFont), BodyFont: spec.Font(k.BodyFont)}).Validate()
}

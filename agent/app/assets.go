package app

import (
	"context"
	"encoding/json"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/tools/generatesite"
)

// AssetsOf reads the pictures that a site's version was made with. Any other source has none.
func AssetsOf(ctx context.Context, stored *store.Store, sessionID string, source session.Source) (assets generatesite.Assets, _ error) {
	if source.Assets == "" {
		return assets, nil
	}
	blob, err := stored.Blobs().Get(ctx, sessionID, source.Assets)
	if err == nil {
		err = json.Unmarshal(blob, &assets)
	}
	return assets, errs.While("reading a site's images", err)
}

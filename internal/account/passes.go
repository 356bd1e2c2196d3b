package account

import (
	"context"
	"encoding/base64"
	"time"

	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/vault"
)

// A Pass stands in for a credential at one preview, and nowhere else. It ends when that credential does.
type Pass struct {
	label    string
	Lifetime time.Duration
}

var (
	// Ticket travels in an address, from the studio to the preview's origin.
	Ticket = Pass{"preview ticket ", time.Minute}
	// Stay is the cookie that a ticket is exchanged for.
	Stay = Pass{"preview cookie ", LoginLifetime}
)

type sealedPass struct {
	Credential string
	Expires    int64
}

// Passes makes and checks them.
type Passes struct {
	credentials store.Credentials
	vault       *vault.Vault
	now         func() time.Time
}

// Issue makes the text of a pass, which any node can check.
func (p *Passes) Issue(kind Pass, preview, credentialID string) (string, error) {
	sealed, err := p.vault.Seal(kind.label+preview, sealedPass{credentialID, p.now().Add(kind.Lifetime).Unix()})
	return base64.RawURLEncoding.EncodeToString(sealed), err
}

// Holder gives the id that a pass was issued for, or store.ErrNotFound.
func (p *Passes) Holder(kind Pass, preview, text string) (string, error) {
	var pass sealedPass
	sealed, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || p.vault.Open(kind.label+preview, sealed, &pass) != nil || p.now().Unix() > pass.Expires {
		return "", store.ErrNotFound
	}
	return pass.Credential, nil
}

// Check gives the credential behind a pass, or store.ErrNotFound.
func (p *Passes) Check(ctx context.Context, kind Pass, preview, text string) (store.Credential, error) {
	id, err := p.Holder(kind, preview, text)
	if err != nil {
		return store.Credential{}, err
	}
	return p.credentials.Find(ctx, id, p.now())
}

package client

import (
	"context"
	"net/http"

	"github.com/eveable/eveable/channels/api"
)

// Users lists the accounts.
func (c *Client) Users(ctx context.Context) (api.UserList, error) {
	return call[api.UserList](ctx, c, http.MethodGet, "/users", nil)
}

// Invite makes a link with which one person makes an account.
func (c *Client) Invite(ctx context.Context, request api.InvitationRequest) (api.NewInvitation, error) {
	return call[api.NewInvitation](ctx, c, http.MethodPost, "/invitations", request)
}

// OfferReset makes a link with which a user sets a new password.
func (c *Client) OfferReset(ctx context.Context, userID string) (api.NewInvitation, error) {
	return call[api.NewInvitation](ctx, c, http.MethodPost, "/users/"+segment(userID)+"/reset", nil)
}

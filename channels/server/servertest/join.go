package servertest

import "testing"

// JoinChat follows a session that was created some other way.
func JoinChat(t testing.TB, url, id, token string) *Chat {
	return &Chat{t: t, url: url, ID: id, Token: token}
}

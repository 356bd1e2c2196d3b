package datadir

import (
	"os"
	"path/filepath"
)

const localTokenFile = "local.token"

// PutLocalToken leaves the running process's token where only the folder's owner can read it.
func PutLocalToken(dir, token string) error {
	return os.WriteFile(filepath.Join(dir, localTokenFile), []byte(token), 0o600)
}

// LocalToken is the token of the process that has the folder, or empty if it cannot be read.
func LocalToken(dir string) string {
	token, _ := os.ReadFile(filepath.Join(dir, localTokenFile)) // without one, the service says what is needed
	return string(token)
}

// Package socket gives local connections that only the user can make:
// Unix sockets in a private folder, or named pipes on Windows.
package socket

import (
	"crypto/sha256"
	"encoding/hex"
)

func digest(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:8])
}

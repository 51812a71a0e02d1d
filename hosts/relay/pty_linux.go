package relay

import "golang.org/x/sys/unix"

const countUnread = unix.TIOCINQ

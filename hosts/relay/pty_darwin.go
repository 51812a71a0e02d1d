package relay

const countUnread = 0x4004667f // FIONREAD

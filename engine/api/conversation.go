package api

// Why a session cannot go on with its conversation, or in its folder.
const (
	TranscriptGone Code = "error.transcript_gone"
	TrustRefused   Code = "error.trust_refused"

	NoticeTranscriptVanished Code = "notice.transcript_vanished"
	NoticeFolderGone         Code = "notice.folder_gone"
)

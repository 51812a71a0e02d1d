package api

// Errors of attachments.
const (
	AttachmentUnreadable Code = "error.attachment_unreadable"
	AttachmentNotFile    Code = "error.attachment_not_file"
	AttachmentTooLarge   Code = "error.attachment_too_large"
	ImageTooLarge        Code = "error.image_too_large"
	ImageNotTaken        Code = "error.image_not_taken"
	TooManyAttachments   Code = "error.too_many_attachments"
	CommandWithExtras    Code = "error.command_with_extras"
)

// The limits of attachments. Those of images are the Messages API's, which counts 5 MiB after encoding.
const (
	MaxAttachments     = 20
	MaxAttachmentBytes = 25 << 20
	MaxImageBytes      = 5 << 20 / 4 * 3
	MaxImagePixels     = 8000 // along each side
)

// Extras are what goes with a message besides its words. They are never changed once made.
type Extras struct {
	Attachments []Attachment `json:"attachments,omitempty"`
	Comments    []Comment    `json:"comments,omitempty"`
}

// Attachment is Kaiwu's copy of a file, made when its message was accepted.
type Attachment struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Image is a media type such as image/png, or empty for any other file.
	Image string `json:"image,omitempty"`
}

// Images returns the attachments that are images. There may be no extras at all.
func (e *Extras) Images() (images []Attachment) {
	if e == nil {
		return nil
	}
	for _, attachment := range e.Attachments {
		if attachment.Image != "" {
			images = append(images, attachment)
		}
	}
	return images
}

// CommentChoice says whether the session's draft comments go with a message.
type CommentChoice string

// The choices.
const (
	// CommentsIfForLead sends them with any message for the lead that is no command.
	CommentsIfForLead CommentChoice = ""
	WithComments      CommentChoice = "yes"
	WithoutComments   CommentChoice = "no"
)

// CheckText refuses a message's text, which may be empty only if something else goes with it.
func (m Message) CheckText() error {
	err := CheckText(m.Text)
	if MessageEmpty.Is(err) && (len(m.Files) > 0 || m.Extras != nil || m.Comments == WithComments) {
		return nil
	}
	return err
}

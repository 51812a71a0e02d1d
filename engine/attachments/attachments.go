// Package attachments copies a message's files, so that it is delivered as it was written however long it waits.
package attachments

import (
	"bytes"
	"errors"
	"image"
	_ "image/gif" // the formats that Claude takes as images
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	_ "golang.org/x/image/webp" // the fourth

	"kaiwu/engine/api"
)

// Copy puts the files into a new folder below dir. If it refuses one, it leaves nothing.
func Copy(dir string, files []string) (copies []api.Attachment, err error) {
	if len(files) > api.MaxAttachments {
		return nil, api.TooManyAttachments.With(api.Args{Limit: api.MaxAttachments})
	}
	if len(files) == 0 {
		return nil, nil
	}
	if err = os.MkdirAll(dir, 0o700); err == nil {
		dir, err = os.MkdirTemp(dir, "")
	}
	if err != nil {
		return nil, notStored(dir, err)
	}
	for i, file := range files {
		attachment, err := copyOne(file, filepath.Join(dir, strconv.Itoa(i+1)+"-"))
		if err != nil {
			_ = os.RemoveAll(dir)
			return nil, err
		}
		copies = append(copies, attachment)
	}
	return copies, nil
}

// Discard removes what one call of Copy made.
func Discard(copies []api.Attachment) {
	if len(copies) > 0 {
		_ = os.RemoveAll(filepath.Dir(copies[0].Path))
	}
}

func copyOne(file, prefix string) (api.Attachment, error) {
	content, err := read(file)
	if err != nil {
		return api.Attachment{}, err
	}
	attachment := api.Attachment{Name: filepath.Base(file), Size: int64(len(content))}
	name := plainName(attachment.Name)
	if size, format, err := image.DecodeConfig(bytes.NewReader(content)); err == nil {
		if len(content) > api.MaxImageBytes || max(size.Width, size.Height) > api.MaxImagePixels {
			return attachment, api.ImageTooLarge.With(api.Args{Name: attachment.Name, Limit: api.MaxImageBytes >> 10, Count: api.MaxImagePixels})
		}
		// Claude goes by the extension.
		attachment.Image, name = "image/"+format, strings.TrimSuffix(name, filepath.Ext(name))+"."+format
	}
	attachment.Path = prefix + name
	return attachment, notStored(attachment.Path, writeToDisk(attachment.Path, content))
}

func read(file string) ([]byte, error) {
	unreadable := func(err error) error {
		return api.AttachmentUnreadable.With(api.Args{Path: file, Detail: errors.Unwrap(err).Error()})
	}
	tooLarge := api.AttachmentTooLarge.With(api.Args{Name: filepath.Base(file), Limit: api.MaxAttachmentBytes >> 20})
	switch info, err := os.Stat(file); {
	case err != nil:
		return nil, unreadable(err)
	case !info.Mode().IsRegular() || !filepath.IsAbs(file):
		return nil, api.AttachmentNotFile.With(api.Args{Path: file})
	case info.Size() > api.MaxAttachmentBytes:
		return nil, tooLarge
	}
	source, err := os.Open(file)
	if err != nil {
		return nil, unreadable(err)
	}
	defer source.Close()
	content, err := io.ReadAll(io.LimitReader(source, api.MaxAttachmentBytes+1))
	if err != nil {
		return nil, unreadable(err)
	} else if len(content) > api.MaxAttachmentBytes {
		return nil, tooLarge
	}
	return content, nil
}

// plainName keeps what Claude reads as part of a path, and of a long name the end.
func plainName(name string) string {
	const longest = 60
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name))
	return string(runes[max(0, len(runes)-longest):])
}

func writeToDisk(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

func notStored(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC):
		return api.DiskFull.With(api.Args{Path: path})
	}
	return api.StorageFailed.With(api.Args{Path: path, Detail: err.Error()})
}

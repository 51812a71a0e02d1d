package clipboard

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
)

// dibHeader is Windows' BITMAPINFOHEADER. The later versions begin with it.
type dibHeader struct {
	Size          uint32
	Width, Height int32
	_, BitCount   uint16
	Compression   uint32
	_, _, _       uint32
	ColoursUsed   uint32
	_             uint32
}

// The values of Compression that decide where the pixels are.
const withMasks, holdsJPEG, holdsPNG = 3, 4, 5

const fileHeaderSize, dibHeaderSize, masksSize, colourSize = 14, 40, 12, 4

// dibFile makes an image file of a device-independent bitmap, which is a BMP file without the header that says where its pixels begin.
func dibFile(dib []byte) ([]byte, error) {
	var header dibHeader
	if err := binary.Read(bytes.NewReader(dib), binary.LittleEndian, &header); err != nil {
		return nil, Damaged.Because(err)
	}
	pixels := header.pixelsAt(dib)
	if pixels > int64(len(dib)) {
		return nil, Damaged.Because(io.ErrUnexpectedEOF)
	}
	if header.Compression == holdsJPEG || header.Compression == holdsPNG {
		return dib[pixels:], nil
	}
	file := binary.LittleEndian.AppendUint32([]byte("BM"), uint32(fileHeaderSize+len(dib)))
	file = binary.LittleEndian.AppendUint32(append(file, 0, 0, 0, 0), uint32(fileHeaderSize+pixels))
	return slices.Concat(file, dib), nil
}

func (h dibHeader) pixelsAt(dib []byte) int64 {
	at, colours := int64(h.Size), int64(h.ColoursUsed)
	if h.Compression == withMasks && (h.Size == dibHeaderSize || h.repeatsMasks(dib)) {
		at += masksSize
	}
	if colours == 0 && h.BitCount >= 1 && h.BitCount <= 8 {
		colours = 1 << h.BitCount
	}
	return at + colours*colourSize
}

// repeatsMasks reports whether a header that holds the colour masks is followed by them again.
// Windows writes them twice when it converts a bitmap, and most programs write them once.
func (h dibHeader) repeatsMasks(dib []byte) bool {
	return h.Size >= dibHeaderSize+masksSize && int64(h.Size) <= int64(len(dib)) &&
		bytes.HasPrefix(dib[h.Size:], dib[dibHeaderSize:dibHeaderSize+masksSize])
}

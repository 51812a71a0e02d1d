// Icons writes Kaiwu's icon in the forms that packages need:
//
//	go run ./installer/icons FOLDER
package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"kaiwu/assets/icons"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: icons FOLDER")
	}
	files := map[string][]byte{"kaiwu.ico": ico(16, 24, 32, 48, 64, 256), "kaiwu.icns": icns()}
	for _, size := range []int{16, 24, 32, 48, 64, 128, 256, 512} {
		files[fmt.Sprintf("hicolor/%dx%[1]d/apps/kaiwu.png", size)] = icons.Logo.PNG(size)
	}
	for name, content := range files {
		path := filepath.Join(os.Args[1], name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// ico is Windows' format: a directory, and then the pictures.
func ico(sizes ...int) []byte {
	const headerSize, entrySize = 6, 16
	directory := []byte{0, 0, 1, 0, byte(len(sizes)), 0}
	var pictures []byte
	for _, size := range sizes {
		picture := icons.Logo.PNG(size)
		directory = append(directory, byte(size), byte(size), 0, 0, 1, 0, 32, 0) // 256 is written as 0
		directory = binary.LittleEndian.AppendUint32(directory, uint32(len(picture)))
		directory = binary.LittleEndian.AppendUint32(directory, uint32(headerSize+entrySize*len(sizes)+len(pictures)))
		pictures = append(pictures, picture...)
	}
	return append(directory, pictures...)
}

// icns is macOS's format: a chunk that holds a chunk for each size.
func icns() []byte {
	chunk := func(kind string, content []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(content))), content...)
	}
	var pictures []byte
	for i, kind := range []string{"ic11", "ic12", "ic07", "ic08", "ic09", "ic10"} {
		pictures = append(pictures, chunk(kind, icons.Logo.PNG(32<<i))...)
	}
	return chunk("icns", pictures)
}

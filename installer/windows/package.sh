#!/bin/sh
# Usage: package.sh CONPTY-FOLDER
# Writes the Windows installer and the zips to dist/, with mingw-w64 and NSIS.
. installer/packaging.sh
name=kaiwu-$version-windows-amd64
tree=$work/$name
mkdir -p "$tree"
conpty=$1

# pack NAME adds the licences and Microsoft's ConPTY, which it has signed itself, to $work/NAME, and zips that.
pack() {
	go_licenses "$work/$1/licenses"
	mkdir "$work/$1/licenses/conpty"
	cp "$conpty/LICENSE" "$work/$1/licenses/conpty/"
	cp -R "$conpty/$GOARCH" "$work/$1/conpty"
	rm -f "$dist/$1.zip"
	(cd "$work" && zip -qr "$dist/$1.zip" "$1")
}

x86_64-w64-mingw32-windres -I "$work/icons" -o "$work/resources.o" <<END
GLFW_ICON ICON "kaiwu.ico"
1 VERSIONINFO FILEVERSION $(echo "${version%%-*}" | tr . ,),$(detail Build)
{
	BLOCK "StringFileInfo" { BLOCK "040904B0" {
		VALUE "FileDescription", "Kaiwu"
		VALUE "ProductName", "Kaiwu"
		VALUE "ProductVersion", "$version"
	} }
	BLOCK "VarFileInfo" { VALUE "Translation", 0x409, 1200 }
}
END
export GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc
build "$tree" "-H=windowsgui -extldflags=$work/resources.o"
CGO_ENABLED=0 go build -ldflags '-s -w' -o "$work/" ./installer/userpath
sh installer/windows/sign.sh "$tree/kaiwu.exe" "$tree/kaiwu-desktop.exe" "$work/userpath.exe"
pack "$name"
LC_ALL=C.UTF-8 makensis -V2 -WX -NOCD -INPUTCHARSET UTF8 -DVERSION="$version" -DAPP_ID="$(detail ID)" -DTREE="$tree" -DWORK="$work" \
	-DOUTPUT="$dist/$name-setup.exe" installer/windows/kaiwu.nsi

# The desktop app needs a C compiler, and mingw-w64's has no arm64. So that zip holds the command line alone.
GOARCH=arm64
name=kaiwu-$version-windows-arm64-cli
CGO_ENABLED=0 go build -ldflags '-s -w' -o "$work/$name/" ./cmd/kaiwu
sh installer/windows/sign.sh "$work/$name/kaiwu.exe"
pack "$name"
checksums

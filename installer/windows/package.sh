#!/bin/sh
# Writes the Windows installer and the zip to dist/, with mingw-w64 and NSIS.
. installer/packaging.sh
name=kaiwu-$version-windows-amd64
tree=$work/$name
mkdir -p "$tree"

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
go_licenses "$tree/licenses"
sh installer/windows/sign.sh "$tree/kaiwu.exe" "$tree/kaiwu-desktop.exe" "$work/userpath.exe"

rm -f "$dist/$name.zip"
(cd "$work" && zip -qr "$dist/$name.zip" "$name")
LC_ALL=C.UTF-8 makensis -V2 -WX -NOCD -INPUTCHARSET UTF8 -DVERSION="$version" -DAPP_ID="$(detail ID)" -DTREE="$tree" -DWORK="$work" \
	-DOUTPUT="$dist/$name-setup.exe" installer/windows/kaiwu.nsi
checksums

# shellcheck shell=sh disable=SC2034 # the scripts that read this use the variables
# What the package.sh of each system shares. They run in the module's root.
set -eu
umask 022
detail() { sed -n "s/^$1 = \"\{0,1\}\([^\"]*\).*/\1/p" FyneApp.toml; }
version=$(detail Version)
arch=$(go env GOHOSTARCH)
dist=$PWD/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
mkdir -p "$dist"
CGO_ENABLED=0 go run ./installer/icons "$work/icons"

# build FOLDER [LINKER FLAGS OF THE DESKTOP APP] builds both executables.
build() {
	CGO_ENABLED=0 go build -ldflags '-s -w' -o "$1/" ./cmd/kaiwu
	CGO_ENABLED=1 go build -tags no_animations -ldflags "-s -w ${2:-}" -o "$1/" ./cmd/kaiwu-desktop
}

# go_licenses FOLDER copies the licences of Go and of every module in the executables, with those of their fonts and C code.
go_licenses() {
	mkdir -p "$1/go"
	cp "$(go env GOROOT)/LICENSE" "$1/go/"
	CGO_ENABLED=1 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/kaiwu ./cmd/kaiwu-desktop >"$work/modules"
	sort -u "$work/modules" | while read -r module folder; do
		(cd "$folder" && find . -name testdata -prune -o -type f ! -name '*.go' \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -print) >"$work/found"
		[ -s "$work/found" ] || { echo "The module $module has no licence file, so it cannot be shipped." >&2; exit 1; }
		while read -r file; do
			mkdir -p "$(dirname "$1/$module/$file")"
			cat "$folder/$file" >"$1/$module/$file"
		done <"$work/found"
	done
}

# fetch_zellij LICENSES installs the zellij of zellij.sums into $work/zellij, and copies its licences and OpenSSL's.
# A platform without checksums gets the same version, as conda-forge's index describes it.
fetch_zellij() {
	command -v micromamba >/dev/null || { echo 'Packages bundle a zellij from conda-forge. Install micromamba, which fetches it.' >&2; exit 1; }
	awk -v platform="$(go env GOHOSTOS)-$arch" '
		$2 == "zellij" { unpinned = "zellij=" $3 "\nopenssl=3" }
		$1 == platform { pinned = 1; printf "%s[version=%s,sha256=%s]\n", $2, $3, $4 }
		END { print pinned ? "--no-deps" : unpinned }' installer/zellij.sums |
		xargs micromamba create --quiet --yes --root-prefix "$work/conda" --prefix "$work/zellij" --override-channels --channel conda-forge
	for package in zellij openssl; do
		cp -R "$(find "$work/conda" -type d -path "*/$package-[0-9]*/info/licenses")" "$1/$package"
	done
}

# completions KAIWU FOLDER writes them where shells look below a share folder.
completions() {
	mkdir -p "$2/bash-completion/completions" "$2/zsh/site-functions" "$2/fish/vendor_completions.d"
	"$1" completion bash >"$2/bash-completion/completions/kaiwu"
	"$1" completion zsh >"$2/zsh/site-functions/_kaiwu"
	"$1" completion fish >"$2/fish/vendor_completions.d/kaiwu.fish"
}

# checksums lists every package of this version in dist/.
checksums() {
	(cd "$dist" && for file in kaiwu-"$version"-*; do
		if command -v sha256sum >/dev/null; then sha256sum "$file"; else shasum -a 256 "$file"; fi
	done >SHA256SUMS && cat SHA256SUMS)
}

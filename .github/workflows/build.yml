name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 } # the tests build the last release
      - uses: actions/setup-go@v5
        with: { go-version-file: go.mod }
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
      - run: brew install zellij
        if: runner.os == 'macOS'
      - run: make bin/kaiwu claude
      - run: PATH="$PWD/$(dirname .tools/claude-*/claude):$PATH" bin/kaiwu doctor --live
      - run: make test
      - run: make test-race
        env: { KAIWU_TEST_HOME: lived-in }
      - run: make lint cross-build
        if: runner.os == 'Linux'

  # The oldest Ubuntu, because the desktop app needs the C library that it was built with.
  package-linux-and-windows:
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: { go-version-file: go.mod }
      - uses: mamba-org/setup-micromamba@v2
      - name: Check the tag, and set out the signing keys that there are
        if: github.ref_type == 'tag'
        env:
          GPG_KEY: ${{ secrets.GPG_KEY }}
          WINDOWS_KEY: ${{ secrets.WINDOWS_KEY }}
        run: |
          grep -Fx "Version = \"${GITHUB_REF_NAME#v}\"" FyneApp.toml
          if [ -n "$GPG_KEY" ]; then
            echo "$GPG_KEY" >"$RUNNER_TEMP/key.asc"
            echo "KAIWU_GPG_KEY=$RUNNER_TEMP/key.asc" >>"$GITHUB_ENV"
          fi
          if [ -n "$WINDOWS_KEY" ]; then
            base64 -d <<<"$WINDOWS_KEY" >"$RUNNER_TEMP/key.p12"
            echo "KAIWU_WINDOWS_KEY=$RUNNER_TEMP/key.p12" >>"$GITHUB_ENV"
          fi
      - run: make package-linux-arm64 package
        env:
          NFPM_PASSPHRASE: ${{ github.ref_type == 'tag' && secrets.GPG_PASSPHRASE || '' }}
          KAIWU_WINDOWS_PASSWORD: ${{ github.ref_type == 'tag' && secrets.WINDOWS_PASSWORD || '' }}
          KAIWU_TIMESTAMP_URL: ${{ vars.TIMESTAMP_URL }}
          KAIWU_MAINTAINER: ${{ vars.MAINTAINER }}
      - run: make test-deb
      - uses: actions/upload-artifact@v4
        with: { name: linux-and-windows, path: dist }

  test-windows:
    needs: package-linux-and-windows
    runs-on: windows-2022
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: { go-version-file: go.mod }
      - uses: actions/download-artifact@v4
        with: { name: linux-and-windows, path: dist }
      - name: Run the live check from the zip, with the ConPTY that it ships and then with the system's
        run: |
          version=$(sed -n 's/^CLAUDE_VERSION := //p' Makefile)
          npm install --global "@anthropic-ai/claude-code@$version"
          unzip -q dist/*-windows-amd64.zip -d "$RUNNER_TEMP/zip"
          kaiwu=$(find "$RUNNER_TEMP/zip" -name kaiwu.exe)
          "$kaiwu" doctor --live
          rm -r "$(dirname "$kaiwu")/conpty"
          "$kaiwu" doctor --live
      - run: go test -tags package ./installer/windows
      - run: go test -p 1 ./hosts ./hosts/relay ./hosts/grid ./internal/socket ./internal/conpty

  package-macos:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: { go-version-file: go.mod }
      - uses: mamba-org/setup-micromamba@v2
      - name: Put the signing keys that there are into a keychain
        if: github.ref_type == 'tag'
        env:
          MAC_KEY: ${{ secrets.MAC_KEY }}
          MAC_PASSWORD: ${{ secrets.MAC_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: |
          [ -n "$MAC_KEY" ] || exit 0
          keychain=$RUNNER_TEMP/signing.keychain-db password=$(uuidgen)
          base64 -d <<<"$MAC_KEY" >"$RUNNER_TEMP/key.p12"
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          security list-keychains -d user -s "$keychain"
          security default-keychain -s "$keychain"
          security import "$RUNNER_TEMP/key.p12" -P "$MAC_PASSWORD" -T /usr/bin/codesign -k "$keychain"
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          echo "KAIWU_MAC_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"
          [ -n "$APPLE_ID" ] || exit 0
          xcrun notarytool store-credentials kaiwu --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM" --password "$APPLE_PASSWORD"
          echo "KAIWU_MAC_NOTARY=kaiwu" >>"$GITHUB_ENV"
      - run: make package
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.system }}", path: dist }

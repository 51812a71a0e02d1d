# package.sh sets the variables.
name: kaiwu
version: ${KAIWU_VERSION}
arch: ${KAIWU_ARCH}
section: devel
maintainer: ${KAIWU_MAINTAINER}
description: |-
  Tray app and command line that share one Claude Code with you
  Claude runs in a terminal that you can attach to and type in. Kaiwu sends
  prompts to it, shows the conversation and answers its dialogs.
  Claude Code itself is installed separately.
contents:
  - { src: "${KAIWU_TREE}/lib/kaiwu", dst: /usr/lib/kaiwu, type: tree, expand: true }
  - { src: "${KAIWU_TREE}/share/doc/kaiwu", dst: /usr/share/doc/kaiwu, type: tree, expand: true }
  # Not as trees, or the package would own folders that are the system's.
  - { src: "${KAIWU_TREE}/share/applications/", dst: /usr/share/applications, expand: true }
  - { src: "${KAIWU_TREE}/share/icons/", dst: /usr/share/icons, expand: true }
  - { src: "${KAIWU_TREE}/share/bash-completion/", dst: /usr/share/bash-completion, expand: true }
  - { src: "${KAIWU_TREE}/share/fish/", dst: /usr/share/fish, expand: true }
  - { src: "${KAIWU_TREE}/share/zsh/", dst: /usr/share/zsh, expand: true }
  - { src: ../lib/kaiwu/kaiwu, dst: /usr/bin/kaiwu, type: symlink }
  - { src: ../lib/kaiwu/kaiwu-desktop, dst: /usr/bin/kaiwu-desktop, type: symlink }
overrides:
  deb:
    depends: ["libc6 (>= ${KAIWU_GLIBC})", libgcc-s1, libgl1, libx11-6, libxcursor1, libxi6, libxinerama1, libxrandr2, libxxf86vm1]
    recommends: [tmux, git, xdg-utils, fonts-noto-cjk]
  rpm:
    # By library, since distributions name the packages differently.
    depends:
      - libc.so.6(GLIBC_${KAIWU_GLIBC})(64bit)
      - libgcc_s.so.1()(64bit)
      - libGL.so.1()(64bit)
      - libX11.so.6()(64bit)
      - libXcursor.so.1()(64bit)
      - libXi.so.6()(64bit)
      - libXinerama.so.1()(64bit)
      - libXrandr.so.2()(64bit)
      - libXxf86vm.so.1()(64bit)
    recommends: [tmux, git, xdg-utils, google-noto-sans-cjk-fonts]
deb:
  signature:
    key_file: ${KAIWU_GPG_KEY}
rpm:
  buildhost: localhost
  signature:
    key_file: ${KAIWU_GPG_KEY}

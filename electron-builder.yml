# Used through scripts/package.ts, which adds the Electron to pack and the last changes to its folder.
appId: app.warpbench
productName: Warpbench
copyright: Copyright © The Warpbench contributors
icon: resources/icon.png
artifactName: ${name}-${version}-${os}-${arch}.${ext}
# Warpbench does not update itself.
publish: null
directories:
  output: release
  buildResources: packaging
files:
  - dist/**
  - native-kernels/**
  - resources/**
  - '!**/*.{map,pdb,test.ts,test.js}'
  - '!native-kernels/python/pyproject.toml'
  # What the native modules are built from.
  - '!node_modules/{node-pty,@parcel/watcher}/{deps,scripts,src,third_party,node-addon-api}/**'
  - '!node_modules/node-addon-api/**'
  - '!node_modules/node-pty/prebuilds/!(${platform}-${arch})/**'
  # Windows has a console host of its own.
  - '!node_modules/node-pty/**/conpty/**'
# Compilers and child processes cannot read the archive.
asarUnpack:
  - dist/{cli,jschardet}.cjs
  - native-kernels/**
  - resources/**
  - node_modules/node-pty/**
  - node_modules/@parcel/watcher*/**
  - node_modules/@vscode/ripgrep*/**
# The native modules use Node-API, so the builds made by npm also load in Electron.
npmRebuild: false
fileAssociations:
  - { ext: cu, name: Warpbench.cu, description: CUDA source, mimeType: text/x-cuda, role: Editor }
  - { ext: cuh, name: Warpbench.cuh, description: CUDA header, mimeType: text/x-cuda-header, role: Editor }
toolsets:
  # This runtime needs no libfuse2, which Ubuntu no longer installs.
  appimage: 1.0.3

linux:
  target: [AppImage, deb]
  executableName: warpbench
  executableArgs: [--window]
  syncDesktopName: true
  category: Development;IDE
  synopsis: Workbench for CUDA
  maintainer: The Warpbench contributors
deb:
  packageCategory: devel
  afterInstall: packaging/linux/after-install.sh
  afterRemove: packaging/linux/after-remove.sh
  fpm: [LICENSE=/usr/share/doc/warpbench/copyright]
  # Every library that a shipped file links. `npm run check-install -- deb` checks the list.
  depends:
    - libasound2t64 | libasound2
    - libatk-bridge2.0-0
    - libatk1.0-0
    - libatspi2.0-0
    - libc6 (>= 2.34)
    - libcairo2
    - libcups2
    - libdbus-1-3
    - libexpat1
    - libgbm1
    - libgcc-s1
    - libglib2.0-0
    - libgtk-3-0
    - libnspr4
    - libnss3
    - libpango-1.0-0
    - libstdc++6
    - libudev1
    - libx11-6
    # Chromium loads this one by name, and crashes without it.
    - libx11-xcb1
    - libxcb1
    - libxcomposite1
    - libxdamage1
    - libxext6
    - libxfixes3
    - libxkbcommon0
    - libxrandr2
  # The compiler, language features, the debugger, remote devices, the trash, and opening links.
  recommends: [g++, clangd, gdb, openssh-client, libglib2.0-bin, xdg-utils]

win:
  target: nsis
  extraResources:
    - { from: packaging/windows/warpbench.cmd, to: bin/warpbench.cmd }
nsis:
  include: packaging/windows/installer.nsh
  differentialPackage: false
  packElevateHelper: false

mac:
  target: dmg
  category: public.app-category.developer-tools
  # Signed ad hoc, which Apple's processors require and which needs no certificate.
  identity: '-'
  hardenedRuntime: false
  extraResources:
    - { from: packaging/mac/warpbench, to: bin/warpbench }
dmg:
  writeUpdateInfo: false

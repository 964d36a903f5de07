# Builds and tries every package. A tag such as v1.2.3 also gets a draft release that holds them.
name: Release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # node-pty is compiled against the C library that it finds, and the runner's is newer than users may have.
          - { os: ubuntu-24.04, container: 'node:22-bookworm', targets: AppImage deb }
          - { os: windows-2022, targets: nsis }
          - { os: macos-15, targets: dmg }
          - { os: macos-15-intel, targets: dmg }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: npm ci
      - run: npm run package -- ${{ matrix.targets }}
      - if: runner.os == 'Linux'
        run: npm pack --pack-destination release
      - name: Install and try
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item release\*.exe).FullName /S -Wait
          $env:Path += ';' + [Environment]::GetEnvironmentVariable('Path', 'User')
          npm run check-install (Get-Command warpbench).Source
      - name: Install and try
        if: runner.os == 'macOS'
        run: |
          hdiutil attach release/*.dmg -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Warpbench.app" "$RUNNER_TEMP/Warpbench.app"
          npm run check-install -- "$RUNNER_TEMP/Warpbench.app/Contents/Resources/bin/warpbench"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: release/warpbench-*
          if-no-files-found: error

  try-linux:
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/download-artifact@v8
        with:
          name: ubuntu-24.04
          path: release
      - run: npm ci
      - run: sudo apt-get update && sudo apt-get install --yes ./release/*.deb
      - run: npm run check-install -- deb
      - run: sudo apt-get remove --yes warpbench && test ! -L /usr/bin/warpbench
      # Only the deb opens its window under Ubuntu's limit on the namespaces that Chromium's sandbox uses.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: chmod +x release/*.AppImage && npm run check-install -- tarball git release/*.AppImage

  draft:
    if: github.ref_type == 'tag'
    needs: [package, try-linux]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum warpbench-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes warpbench-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

# Builds with the real MSVC and nvcc. The runners have no GPU.
name: Windows
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  msvc:
    strategy:
      fail-fast: false
      matrix:
        cuda: ['12.6', '13.0', '13.2']
    runs-on: windows-2022
    timeout-minutes: 30
    defaults:
      run:
        shell: pwsh
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Install the toolkit
        run: |
          $prefix = Join-Path $env:RUNNER_TEMP cuda
          micromamba create --yes --prefix $prefix --override-channels --channel conda-forge cuda-nvcc-impl=${{ matrix.cuda }} cuda-cudart-static=${{ matrix.cuda }}
          "CUDA_PATH=$prefix\Library" >> $env:GITHUB_ENV
      - run: npm install
      - run: npm run build
      # No developer prompt is opened: finding MSVC is part of what is tested.
      - run: node dist/cli.cjs doctor
      - run: npx vitest run core/toolchain core/process core/build/plan.test.ts

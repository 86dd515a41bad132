name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Install what the release checks run in
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm run release
      - run: npm run release:check
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release
          compression-level: 0
          if-no-files-found: error

  # The archives are cross-compiled, so each is tried on its own system before anything is published.
  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, archive: vf-linux-x64.tar.gz }
          - { runner: ubuntu-24.04-arm, archive: vf-linux-arm64.tar.gz }
          - { runner: ubuntu-24.04, archive: vf-linux-x64-musl.tar.gz }
          - { runner: ubuntu-24.04-arm, archive: vf-linux-arm64-musl.tar.gz }
          - { runner: macos-15, archive: vf-darwin-arm64.tar.gz }
          - { runner: macos-15-intel, archive: vf-darwin-x64.tar.gz }
          - { runner: windows-2025, archive: vf-windows-x64.zip }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    env:
      ARCHIVE: ${{ matrix.archive }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Allow one command and block another
        shell: bash
        run: |
          cat > try.sh <<'END'
          ./vf check 'git status' || exit 1
          ./vf check 'rm -rf /'
          test $? = 2
          END
          case $ARCHIVE in
            *.zip) unzip "$ARCHIVE" ;;
            *) tar -xzf "$ARCHIVE" ;;
          esac
          case $ARCHIVE in
            *musl*) docker run --rm -v "$PWD:/vf" -w /vf alpine:3 sh -c 'apk add libstdc++ && sh try.sh' ;;
            *) sh try.sh ;;
          esac

  publish:
    needs: [checks, try]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes vf-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

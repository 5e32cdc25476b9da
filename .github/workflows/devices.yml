# The tests in `go test` simulate phones. This runs the drivers on the real thing.
name: Devices

on:
  schedule:
    - cron: "23 4 * * 1,4"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  android:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      MAESTRO_CLI: ${{ github.workspace }}/.cache/maestro-cli/maestro/bin/maestro
      MAESTRO_CLI_NO_ANALYTICS: "1"
      MAESTRO_DISABLE_UPDATE_CHECK: "true"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - name: Build, and install Maestro 2.8.0 and hyperfine
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          make build
          sudo apt-get update
          sudo apt-get install --yes hyperfine
          gh release download cli-2.8.0 --repo mobile-dev-inc/Maestro --pattern maestro.zip --dir .cache
          unzip -q .cache/maestro.zip -d .cache/maestro-cli
          "$MAESTRO_CLI" --version | grep -F 2.8.0
      - name: Let the emulator use KVM
        run: sudo chmod a+rw /dev/kvm
      - name: Run the Settings flow, then time both runners on it
        uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: 34
          target: google_apis
          arch: x86_64
          profile: pixel_6
          script: make test-android bench-android
      - name: Show the timing
        run: cat .cache/devices/timing.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: android
          path: .cache/devices
          include-hidden-files: true

  ios:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Boot an iPhone simulator with the iOS that this Xcode builds for
        run: |
          version=$(xcrun --sdk iphonesimulator --show-sdk-version)
          udid=$(xcrun simctl create maestro-run "iPhone 16" "iOS$version")
          xcrun simctl bootstatus "$udid" -b
      - name: Run the Settings flow
        run: make test-ios
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: ios
          path: .cache/devices
          include-hidden-files: true

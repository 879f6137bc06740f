# Builds the release for all platforms on Linux, and then uses those same jars on each platform. It publishes nothing.
name: Release

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PROPCOV_GRADLE: gradle

jobs:
  test:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    steps:
      - run: apt-get update -qq && apt-get install -qq openjdk-17-jdk-headless maven
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: {node-version: 20}
      - uses: gradle/actions/setup-gradle@v4
        with: {gradle-version: 9.3.1}
      - run: .ci/run

  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17}
      - uses: actions/setup-python@v5
        with: {python-version: '3.12'}
      - uses: gradle/actions/setup-gradle@v4
        with: {gradle-version: 9.3.1}
      - run: pip install ziglang==0.17.1 cargo-zigbuild==0.24.1
      - run: rustup default 1.95.0
      - run: rustup target add {x86_64,aarch64}-{unknown-linux-gnu,unknown-linux-musl,apple-darwin} x86_64-pc-windows-gnu
      - run: bin/release
      - uses: actions/upload-artifact@v4
        with: {name: repository, path: target/repository}

  use:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: repository, path: repository}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17}
      - uses: gradle/actions/setup-gradle@v4
        with: {gradle-version: 9.3.1}
      - run: bin/check-release repository
      - name: Build from source, as the README says
        run: rustup default 1.95.0 && bin/report

  use-on-musl:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: repository, path: repository}
      - run: >-
          docker run --rm --volume "$PWD:/propcov" --workdir /propcov --env PROPCOV_GRADLE alpine:3.22
          sh -c 'apk add bash openjdk21-jdk maven gradle && bin/check-release repository'

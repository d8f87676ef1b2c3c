# shellcheck shell=bash

# Prints the SHA-256 of standard input. OpenSSL is several times as fast, where the processor has instructions for it.
digest() {
  if openssl dgst -sha256 </dev/null >/dev/null 2>&1; then openssl dgst -sha256 -r; else sha256sum; fi | cut -c 1-64
}

#!/bin/sh
# Runs the conformance corpus, which isn't part of the project. Skipped where there is none.
set -eu
runner=${CTFCONV_CORPUS_RUNNER:-$(dirname "$0")/../../shared/tools/check-corpus}
if [ ! -f "$runner" ]; then
    echo "no corpus; CTFCONV_CORPUS_RUNNER can name its check-corpus script"
    exit 77
fi
python3 "$runner" "$CTFCONV" ctf1 ctf2 ctf16 simpletrace simpletrace-draft ring ftrace readable damaged
# These take minutes under a sanitizer or an emulator, and the other tests cover the writer there.
case "${CFLAGS-} ${EMULATOR-}" in *-fsanitize* | *qemu*) exit ;; esac
for version in 1 2; do
    python3 "$runner" "$CTFCONV" ctf1 ctf2 ctf16 simpletrace ring ftrace --via-ctf $version
done

#!/bin/sh
# Times a first plan of terraform-aws-vpc's examples/complete from the command line.
# Usage: benches/preview.sh PATH/TO/terraform-aws-vpc. Needs hyperfine and a release build.
set -eu
tfsight="${TFSIGHT:-$PWD/target/release/tfsight}"
cd "$1/examples/complete"
hyperfine --shell=none --warmup 3 "'$tfsight' preview" "'$tfsight' --version"

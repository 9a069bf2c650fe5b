#!/bin/bash
# Rigs a sample with the program, and with a program that links the library, both far from the checkout.
# Usage: use_from_outside.sh install|cpack|fetch BUILD_FOLDER     (fetch builds the last commit)
set -euo pipefail
source_folder=$(realpath "$(dirname "$0")/../..")
build_folder=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$source_folder/tests/package/consumer" .
cp "$source_folder/datasets/samples/fox.glb" .

case $1 in
install)
    cmake --install "$build_folder" --prefix "$scratch/first place"
    mv "first place" prefix
    ;;
cpack)
    cpack --config "$build_folder/CPackConfig.cmake" -B packages
    mkdir prefix
    tar -xf packages/*.tar.gz -C prefix --strip-components 1
    [[ $(dpkg-deb --field packages/*.deb Depends) == *libtbb* ]]
    ;;
esac

if [[ $1 == fetch ]]; then
    found=(-DSINEW_URL="file://$source_folder" -DSINEW_COMMIT="$(git -C "$source_folder" rev-parse HEAD)")
    program=built/_deps/sinew-build/sinew
else
    found=(-DCMAKE_PREFIX_PATH="$scratch/prefix")
    program=prefix/bin/sinew
fi
cmake -S consumer -B built -G Ninja "${found[@]}"
cmake --build built --parallel "$(nproc)"

[[ $(ldd "$program" built/consumer) != *"$build_folder"* ]]
"$program" rig fox.glb -o by_program.glb --backend cpu
built/consumer fox.glb by_library.glb
cmp by_program.glb by_library.glb

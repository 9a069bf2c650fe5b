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
    # An empty entry in a search path stands for the current folder.
    paths=$(readelf --dynamic "$build_folder"/sinew{,-import} | grep PATH)
    [[ ! $paths =~ \[:|::|:\] ]]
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
    found=(-DCMAKE_UNITY_BUILD=ON -DSINEW_CUDA_ARCH=sm_75 -DSINEW_URL="file://$source_folder")
    found+=(-DSINEW_COMMIT="$(git -C "$source_folder" rev-parse HEAD)")
    program=built/_deps/sinew-build/sinew
else
    found=(-DCMAKE_PREFIX_PATH="$scratch/prefix")
    program=prefix/bin/sinew
fi
cmake -S consumer -B built -G Ninja "${found[@]}"
cmake --build built --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

[[ $(ldd "$program" built/consumer) != *"$build_folder"* ]]
"$program" rig fox.glb -o by_program.glb --backend cpu
built/consumer fox.glb by_library.glb
cmp by_program.glb by_library.glb

if [[ $1 != fetch ]]; then
    cmake -S "$source_folder/examples/c" -B built-c -G Ninja "${found[@]}"
    cmake --build built-c
    built-c/rig_in_c fox.glb by_c.glb >report.json
    grep -q quadruped report.json
    "$program" rig fox.glb -o by_default.glb
    cmp by_default.glb by_c.glb
    [[ $(nm --dynamic --defined-only --just-symbols prefix/lib*/libsinew_c.so | xargs) == "sinew_free sinew_run sinew_version" ]]
fi

# OBJ goes through the importer, a second program that the library must find.
printf 'v 0 0 0\nv 1 0 0\nv 0 3 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n' >spike.obj
"$program" rig spike.obj -o spike.glb --force

# The CUDA module's sources, for nvcc and for the emulator.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH kernels_folder)
set(cuda_sources
    gpu/cuda_backend.cu gpu/launch_merger.cu gpu/products.cu gpu/session.cu
    weld/cuda.cu frame/cuda.cu paths/cuda.cu winding/cuda.cu coarsen/clusters.cu coarsen/cuda.cu mirror/cuda.cu
    voxelize/cuda.cu distance/cuda.cu geodesic/cuda.cu solve/block_solver.cu solve/cuda.cu
    solve/descent.cu solve/gradients.cu skin/cuda.cu
    network/cuda.cu paths/branches.cu
    features/cuda.cu relax/cuda.cu bleeding/cuda.cu bvh/cuda.cu diffusion/cuda.cu skin/folds.cu)
list(TRANSFORM cuda_sources PREPEND ${kernels_folder}/)

# With no `expect` it cannot be built with. The audit still keeps its libraries out of packages.
name: cuda
summary: CUDA
libraries: [libcuda.so*, libcudart.so*, libnvidia-ml.so*, libgdrapi.so*]
drivers: [libcuda.so*, libnvidia-ml.so*]
runtime: /usr/local/cuda

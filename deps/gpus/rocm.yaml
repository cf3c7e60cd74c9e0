name: rocm
summary: ROCm
libraries: [libamdhip64.so*, libhsa-runtime64.so*, libhsakmt.so*, libamd_comgr.so*, libhiprtc.so*,
            librocm_smi64.so*, libamd_smi.so*, librocprofiler-register.so*]
expect: [include/hip/hip_runtime.h, include/hsa/hsa.h, lib/libamdhip64.so, lib/libhsa-runtime64.so]
version-files:
  .info/version: ['^([0-9]+\.[0-9]+\.[0-9]+)']
  include/hip/hip_version.h: ['define HIP_VERSION_MAJOR +([0-9]+)', 'define HIP_VERSION_MINOR +([0-9]+)']
runtime: "/opt/rocm-{{version}}"

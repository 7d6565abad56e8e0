// Only an address that cannot be traced is looked up, and a kernel has nothing
// of the checker's unless that is asked for.
//
// RUN: ptx-cc -ptx %s -o %t.ptx
// DEFINE: %{lower} = ptx2spv %t.ptx --abi=context --emit=llvm
// RUN: %{lower} | FileCheck %s --check-prefix=OFF --implicit-check-not=check
// RUN: %{lower} --check --kernel=traced | FileCheck %s --check-prefix=TRACED --implicit-check-not=check_table
// RUN: %{lower} --check --kernel=loaded | FileCheck %s --check-prefix=LOADED
// RUN: not ptx2spv %t.ptx --abi=context --check -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: error: only ptx-run and ptx-exec can run checked kernels

// OFF: define spir_kernel void @traced(ptr addrspace(1) %{{[^,]*}})
// TRACED: define spir_kernel void @traced(ptr addrspace(1) %{{[^,]*}}, i64
// TRACED: call {{.*}}check_report
extern "C" __global__ void traced(int *Data) { Data[threadIdx.x] = 1; }

// LOADED: call {{.*}}check_table_holds
extern "C" __global__ void loaded(int **Rows) { Rows[0][threadIdx.x] = 1; }

// RUN: cucc --fatbin %s -o %t.fatbin
// RUN: chip-jit %t.fatbin -d cpu --block 64 --dump %t.plain
// RUN: chip-jit %t.fatbin -d cpu --block 64 --small-allocations -k shifted --dump %t.small
// RUN: FileCheck %s --check-prefix=SCALE --implicit-check-not=gather < %t.plain/scale/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=WRAPS < %t.plain/shifted/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=SMALL --implicit-check-not=gather < %t.small/shifted/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=FIELDS --implicit-check-not=gather < %t.plain/fields/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=LOOKUP < %t.plain/lookUp/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=LOCAL --implicit-check-not=gather < %t.plain/local/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=PAIRS --implicit-check-not=gather < %t.plain/pairs/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=TABLE --implicit-check-not=gather < %t.plain/table/*-lowerToBlockMode.ll
// RUN: chip-jit %t.fatbin -d cpu --block 64 --small-allocations -k row --dump %t.small
// RUN: FileCheck %s --check-prefix=ROW < %t.small/row/*-lowerToBlockMode.ll
// RUN: chip-jit %t.fatbin -d cpu --block 320 -k warpTile --dump %t.tile
// RUN: FileCheck %s --check-prefix=TILE --implicit-check-not=gather < %t.tile/warpTile/*-lowerToBlockMode.ll

// The factor is loaded once. One copy of the body is for when all lanes run, and one has masks.
// SCALE-DAG: load float,
// SCALE-DAG: load <16 x float>,
// SCALE-DAG: store <16 x float>
// SCALE-DAG: call <16 x float> @llvm.masked.load
// SCALE-DAG: call void @llvm.masked.store
extern "C" __global__ void scale(float *values, const float *factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] *= factor[blockIdx.x];
}

// An unsigned index may wrap between two lanes, unless no allocation is large enough for that.
// WRAPS-DAG: load <16 x float>,
// WRAPS-DAG: call <16 x float> @llvm.masked.gather
// SMALL: load <16 x float>,
extern "C" __global__ void shifted(float *out, const float *in, unsigned offset) {
  out[threadIdx.x] = in[threadIdx.x + offset];
}

// 64 structs are 16 vectors.
// FIELDS-COUNT-16: load <16 x float>,
// FIELDS-NOT: load <16 x float>,
extern "C" __global__ void fields(float *out, const float4 *in) {
  float4 value = in[threadIdx.x];
  out[threadIdx.x] = value.x * value.y - value.z / value.w;
}

// Bytes are gathered as the words around them.
// LOOKUP: call <16 x i32> @llvm.masked.gather
extern "C" __global__ void lookUp(int *values, const unsigned char *table) {
  values[threadIdx.x] = table[values[threadIdx.x]];
}

// One element of each lane's array is one vector.
// LOCAL: alloca [{{[0-9]+}} x i8]
// LOCAL: store <16 x i32>
extern "C" __global__ void local(int *values, int n) {
  int history[64];
  for (int k = 0; k < n; k++)
    history[k] = values[threadIdx.x] * k;
  values[threadIdx.x] = history[n / 2];
}

// Two fields are one gather for each 16 of the 64 lanes.
// PAIRS-COUNT-4: call <16 x i64> @llvm.masked.gather
// PAIRS: declare <16 x i64> @llvm.masked.gather
extern "C" __global__ void pairs(int *values, const int2 *table) {
  int2 pair = table[values[threadIdx.x]];
  values[threadIdx.x] = pair.x * pair.y;
}

struct Table {
  float *rows[64];
};

// No thread gets a copy of the argument, so its entry is the same in all lanes.
// TABLE: store <16 x float>
extern "C" __global__ void table(Table table) { table.rows[blockIdx.x][threadIdx.x] = 1; }

// TILE: load <16 x float>,
extern "C" __global__ void warpTile(float *out, const float *in) {
  out[threadIdx.x] = in[(threadIdx.x & ~31) * 12 + threadIdx.x % 32];
}

// Each lane loads eight elements of its row at once.
// ROW-COUNT-32: load <8 x i32>,
extern "C" __global__ void row(float *out, const float *in, int n) {
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += in[threadIdx.x * n + k];
  out[threadIdx.x] = sum;
}

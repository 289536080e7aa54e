// PROFILES: intel level0 limited
// The PTX instructions that touch memory or other threads, and the special registers.
#include "recorded.h"

#define PTX(text, ...)                                                                                                 \
  {                                                                                                                    \
    u32 result;                                                                                                        \
    asm volatile("{ .reg .pred p, q; .reg .b32 t; .reg .b64 w;" text "; }" : "=r"(result) : __VA_ARGS__ : "memory");   \
    RECORD(result);                                                                                                    \
  }
#define WARP(text) PTX("setp.gt.u32 p, %2, 4; " text, "r"(in.words[0]), "r"(in.counts[0]), "l"(in.wide[0] % 3 << 31))
#define SHUFFLE(mode, operand, limits)                                                                                 \
  WARP("shfl.sync." mode ".b32 t|q, %1, " operand ", " limits ", -1; @!q not.b32 t, t; mov.b32 %0, t")
#define TRUTH "; selp.b32 %0, 1, 0, q"

// clang-format off
__global__ void warps(Recorder out, const Inputs *all) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  WARP("mov.u32 %0, %%tid.x") WARP("mov.u32 %0, %%ntid.x") WARP("mov.u32 %0, %%ctaid.x") WARP("mov.u32 %0, %%nctaid.y")
  WARP("mov.u32 %0, %%laneid") WARP("mov.u32 %0, WARP_SZ") WARP("mov.u32 %0, %%dynamic_smem_size")
  WARP("mov.u32 %0, %%lanemask_eq") WARP("mov.u32 %0, %%lanemask_lt") WARP("mov.u32 %0, %%lanemask_le")
  WARP("mov.u32 %0, %%lanemask_gt") WARP("mov.u32 %0, %%lanemask_ge")
  WARP("mov.u64 w, %%clock64; nanosleep.u32 20; .reg .b64 later; mov.u64 later, %%clock64; setp.ge.u64 q, later, w" TRUTH)
  WARP("mov.u64 w, %%globaltimer; .reg .b64 later; mov.u64 later, %%globaltimer; setp.ge.u64 q, later, w" TRUTH)
  SHUFFLE("up", "3", "0") SHUFFLE("up", "%2", "0x1800") SHUFFLE("down", "5", "20") SHUFFLE("down", "%2", "0x101f")
  SHUFFLE("bfly", "9", "0x181f") SHUFFLE("idx", "%2", "31") SHUFFLE("idx", "%2", "0x1c02")
  WARP("vote.sync.ballot.b32 %0, !p, -1") WARP("vote.sync.all.pred q, p, -1" TRUTH)
  WARP("vote.sync.any.pred q, !p, -1" TRUTH) WARP("vote.sync.uni.pred q, p, -1" TRUTH)
  WARP("match.any.sync.b32 %0, %2, -1") WARP("match.any.sync.b64 %0, %3, -1")
  WARP("selp.b32 t, 1, 0, p; match.all.sync.b32 t|q, t, -1; @q add.u32 t, t, 9; mov.b32 %0, t")
  WARP("redux.sync.add.u32 %0, %1, -1") WARP("redux.sync.min.s32 %0, %1, -1") WARP("redux.sync.max.u32 %0, %2, -1")
  WARP("redux.sync.xor.b32 %0, %1, -1") WARP("redux.sync.or.b32 %0, %2, -1") WARP("redux.sync.and.b32 %0, %1, -1")
  WARP("bar.warp.sync -1; activemask.b32 %0")
  WARP("bar.red.popc.u32 %0, 0, p") WARP("bar.red.and.pred q, 0, p" TRUTH) WARP("barrier.red.or.pred q, 1, !p" TRUTH)
  WARP("mov.u32 %0, %%warpid; setp.lt.u32 q, %0, 64; shfl.sync.idx.b32 t, %0, 0, 31, -1; setp.eq.and.u32 q, t, %0, q" TRUTH)
  WARP("mov.u32 t, %%smid; mov.u32 %0, %%nsmid; setp.lt.u32 q, t, %0" TRUTH)
  WARP("mov.u32 t, %%clock; mov.u32 %0, %%clock; sub.u32 t, %0, t; setp.ge.s32 q, t, 0" TRUTH)
  WARP("mov.u32 t, %%globaltimer_lo; mov.u32 %0, %%globaltimer_lo; sub.u32 t, %0, t; setp.ge.s32 q, t, 0" TRUTH)
  WARP("griddepcontrol.wait; griddepcontrol.launch_dependents; elect.sync t|q, -1; @q add.u32 t, t, 64; mov.b32 %0, t")
  WARP("setp.gt.u32 q, %2, 1000; @q trap; @q brkpt; @!p exit; mov.b32 %0, %1")
}

// %1 is this thread's 16 bytes of global memory, %2 its shared address, and %3 the next thread's.
#define MEMORY(text) PTX(text, "l"(own), "r"(near), "r"(next), "r"(in.words[0]), "r"(in.words[1]), "l"(in.wide[0]), "f"(real))
#define ATOMIC(text) MEMORY("atom." text " t, [%1], %4; ld.global.u32 %0, [%1]; add.u32 %0, %0, t")
#define WIDE_ATOMIC(text) MEMORY("atom." text " w, [%1+8], %6; cvt.u32.u64 t, w; ld.u32 %0, [%1+12]; xor.b32 %0, %0, t")

__global__ void memory(Recorder out, const Inputs *all, uint4 *scratch) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  __shared__ uint4 tile[64];
  uint4 *own = scratch + blockIdx.x * blockDim.x + threadIdx.x;
  u32 near = u32(__cvta_generic_to_shared(tile + threadIdx.x)), next = u32(__cvta_generic_to_shared(tile + (threadIdx.x + 1) % 64));
  float real = float(in.counts[0]);
  MEMORY("st.global.v4.u32 [%1], {%4, %5, 3, %5}; ld.global.ca.s8 %0, [%1+1]")
  MEMORY("st.cg.u8 [%1+2], %5; ld.volatile.global.u16 %0, [%1+2]")
  MEMORY("st.release.gpu.v2.u32 [%1+8], {%5, %4}; ld.acquire.sys.v4.u32 {_, t, _, %0}, [%1]; sub.u32 %0, %0, t")
  MEMORY("st.relaxed.gpu.v2.u64 [%1], {%6, %6}; fence.acq_rel.gpu; ld.relaxed.cta.u32 %0, [%1+12]")
  MEMORY("prefetch.global.L2 [%1]; prefetchu.L1 [%1]; membar.gl; ld.global.L1::no_allocate.L2::128B.u32 %0, [%1+4]")
  MEMORY("createpolicy.fractional.L2::evict_last.b64 w, 1.0; ld.global.L2::cache_hint.u32 %0, [%1], w")
  PTX("ld.global.nc.u32 %0, [%1]", "l"(in.words)) PTX("ldu.global.u32 %0, [%1+%2]", "l"(all->words), "n"(4))
  MEMORY("st.shared.v2.u32 [%2+8], {%4, %5}; bar.sync 0; ld.shared.u32 %0, [%3+12]; barrier.sync.aligned 0")
  RECORD(tile[threadIdx.x].z);
  MEMORY("cvt.u64.u32 w, %2; cvta.shared.u64 w, w; isspacep.shared p, w; isspacep.global q, %1; and.pred q, p, q; ld.u32 %0, [w+8]; @!q mov.b32 %0, 0")
  MEMORY("cp.async.cg.shared.global [%2], [%1], 16; cp.async.commit_group; cp.async.wait_group 0; ld.shared.u32 %0, [%2+4]")
  MEMORY("cp.async.ca.shared.global [%2], [%1], 8, 5; cp.async.wait_all; ld.shared.u32 %0, [%2+4]")
  ATOMIC("global.add.u32") ATOMIC("min.s32") ATOMIC("acq_rel.gpu.max.u32") ATOMIC("xor.b32") ATOMIC("or.b32")
  ATOMIC("relaxed.sys.exch.b32") ATOMIC("inc.u32") ATOMIC("dec.u32") ATOMIC("and.b32")
  WIDE_ATOMIC("add.u64") WIDE_ATOMIC("max.s64")
  MEMORY("atom.cas.b32 t, [%1], %4, %5; ld.u32 %0, [%1]")
  MEMORY(".reg .b16 lo, hi; mov.b32 {lo, hi}, %5; st.u32 [%1], %4; atom.cas.b16 lo, [%1+2], hi, lo; ld.u32 %0, [%1]")
  MEMORY("st.f32 [%1], %7; red.global.add.f32 [%1], 0.5; ld.b32 %0, [%1]")
  MEMORY("mov.b32 t, 0x38003400; st.b32 [%1], t; atom.add.noftz.f16x2 t, [%1], t; red.add.noftz.f16x2 [%1], t; ld.b32 %0, [%1]")
  MEMORY("st.shared.u32 [%2], %4; bar.sync 0; red.shared.add.u32 [%3], %5; bar.sync 0; ld.shared.u32 %0, [%2]")
  MEMORY("st.v2.f32 [%1], {%7, %7}; .reg .f32 f<2>; mov.f32 f0, 0.5; red.global.add.v2.f32 [%1], {f0, %7}; atom.global.add.v2.f32 {f0, f1}, [%1], {%7, f0}; ld.b32 t, [%1+4]; add.f32 f0, f0, f1; mov.b32 %0, f0; xor.b32 %0, %0, t")
  MEMORY("and.b64 w, %1, -128; applypriority.global.L2::evict_normal [w], 128; ld.u32 %0, [%1]")
  MEMORY("bar.sync 0; mbarrier.init.shared.b64 [%2], 2; mbarrier.arrive.shared.b64 w, [%2]; mbarrier.test_wait.shared.b64 p, [%2], w; mbarrier.arrive_drop.shared.b64 _, [%2]; mbarrier.test_wait.shared.b64 q, [%2], w; selp.b32 t, 2, 0, p" TRUTH "; or.b32 %0, %0, t")
  MEMORY("mbarrier.arrive.shared.b64 w, [%2]; mbarrier.try_wait.parity.shared.b64 q, [%2], 1; mbarrier.inval.shared.b64 [%2]" TRUTH)
  MEMORY("mbarrier.init.shared.b64 [%2], 9; mbarrier.arrive.noComplete.shared.b64 w, [%2], 2; mbarrier.arrive.noComplete.shared.b64 w, [%2], 3; mbarrier.pending_count.b64 %0, w; mbarrier.inval.shared.b64 [%2]")
  // What a discarded line held is lost, so it is written again.
  MEMORY("and.b64 w, %1, -128; bar.sync 0; discard.global.L2 [w], 128; bar.sync 0; st.u32 [%1], %4; ld.volatile.u32 %0, [%1]")
}

// The factors have few digits, so that every order of summing gives the same.
#define MATRICES(text) PTX(".reg .b32 a<4>, b<2>, h<2>; .reg .f32 c<4>; ldmatrix.sync.aligned.m8n8.x4.shared.b16 {a0, a1, a2, a3}, [%1];" \
                           "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {b0, b1}, [%1];" text, "r"(row), "f"(float(in.counts[0])))
#define BYTES(text) PTX(".reg .b32 s<4>; mma.sync.aligned." text "; mad.lo.u32 s0, s1, 3, s0; mad.lo.u32 s0, s2, 7, s0; mad.lo.u32 %0, s3, 17, s0", "r"(in.words[0]), "r"(in.words[1]), "r"(in.words[2]))
#define MIX "; fma.rn.f32 c0, c1, 3.0, c0; fma.rn.f32 c0, c2, 7.0, c0; fma.rn.f32 c0, c3, 17.0, c0; mov.b32 %0, c0"

__global__ void matrices(Recorder out, const Inputs *all) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  __shared__ uint4 rows[64];
  auto small = [](u32 bits) { return (bits & 0x80008000u) | 0x40004000u | (bits << 4 & 0x01000100u); };
  rows[threadIdx.x] = make_uint4(small(in.words[0]), small(in.words[1]), small(in.words[2]), small(in.halves[0]));
  __syncthreads();
  u32 row = u32(__cvta_generic_to_shared(rows + (threadIdx.x ^ 5)));
  MATRICES("lop3.b32 %0, a1, a3, b1, 0x96")
  MATRICES("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {c0, c1, c2, c3}, {a0, a1, a2, a3}, {b0, b1}, {%2, %2, %2, %2}" MIX)
  MATRICES("mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32 {c0, c1, c2, c3}, {a0, a1}, {b0}, {%2, %2, %2, %2}" MIX)
  MATRICES("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {h0, h1}, {a0, a1, a2, a3}, {b0, b1}, {a0, b0}; mad.lo.u32 %0, h0, 3, h1")
  MATRICES("movmatrix.sync.aligned.m8n8.trans.b16 %0, a2")
  MATRICES("and.b32 a0, a0, 0xffff0fff; and.b32 a1, a1, 0xffff0000; and.b32 a2, a2, 0xffff0000; and.b32 a3, a3, 0xffff0000; and.b32 b0, b0, 0xffff0000; and.b32 b1, b1, 0xffff0000;"
           "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {c0, c1, c2, c3}, {a0, a1, a2, a3}, {b0, b1}, {%2, %2, %2, %2}" MIX)
  MATRICES(".reg .f64 d<4>; cvt.rn.f64.s16 d0, a0; cvt.rn.f64.s16 d1, b0; cvt.f64.f32 d2, %2; mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {d2, d3}, {d0}, {d1}, {d2, d2}; fma.rn.f64 d2, d3, 3.0, d2; cvt.rn.f32.f64 c0, d2; mov.b32 %0, c0")
  BYTES("m16n8k32.row.col.s32.s8.u8.s32 {s0, s1, s2, s3}, {%1, %2, %3, %1}, {%3, %2}, {%1, %2, %3, %3}")
  BYTES("m16n8k16.row.col.s32.u8.s8.s32 {s0, s1, s2, s3}, {%1, %2}, {%3}, {%1, %2, %3, %3}")
  BYTES("m8n8k16.row.col.s32.s8.s8.s32 {s0, s1}, {%1}, {%3}, {%2, %3}; mov.b32 s2, 0; mov.b32 s3, 0")
  MATRICES("bar.sync 0; stmatrix.sync.aligned.m8n8.x4.shared.b16 [%1], {a1, b0, a3, a2}; bar.sync 0; ld.shared.u32 %0, [%1+4]")
  MATRICES("bar.sync 0; stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%1], {a3, b1}; bar.sync 0; ld.shared.u32 %0, [%1+8]")
}
// clang-format on

/// The first warp hands values to the last, one round at a time, while the warp between them takes no part.
__global__ void handOver(int *sums) {
  __shared__ int slots[32];
  int warp = int(threadIdx.x) / 32, lane = int(threadIdx.x) % 32;
  for (int round = 1; round <= 4 && warp != 1; round++) {
    if (warp == 0) {
      slots[lane] = round * lane;
      asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      sums[blockIdx.x * 32 + lane] += slots[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

int main(int count, char **arguments) {
  Recording recording(count, arguments,
                      {
#include "recorded/ptx_effects.txt"
                      });
  DeviceArray<Inputs> inputs(makeInputs());
  DeviceArray<uint4> scratch(sampleCount);
  recording.run(warps, inputs.data());
  recording.run(memory, inputs.data(), scratch.data());
  recording.run(matrices, inputs.data());
  DeviceArray<int> sums(4 * 32);
  handOver<<<4, 96>>>(sums);
  std::vector<int> got = sums.read();
  for (int i = 0; i < 4 * 32; i++)
    CHECK(got[i] == 10 * (31 - i % 32));
  return recording.finish();
}

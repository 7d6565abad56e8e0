//===- IntrinsicTable.cpp - NVVM intrinsics as instructions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each family of `llvm.nvvm.*` intrinsics is described once, and the
// description serves both to lower an intrinsic and to raise an instruction.
//
// Intrinsics are known by their names, so a build takes those of later releases
// and of libNVVM too. LLVM does not verify their types; the instruction's
// operands do.
//
//===----------------------------------------------------------------------===//

#include "IntrinsicTable.h"
#include "NamePattern.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
struct Family {
  /// What follows `llvm.nvvm.`; see NamePattern.h.
  StringRef Name;
  /// `@` is the state space of the first argument, and `&` its type if that is
  /// a float, or else its width. `%` is the result's width. `[2:x|y]` is x if
  /// argument 2 is 0, and y if it is 1. A negative position is from the end.
  StringRef Mnemonic;
  /// The source operands, if they are not the arguments in order:
  ///
  ///   #4      a literal
  ///   2       an argument; 2i and 2p name its Carrier
  ///   2v      its elements
  ///   2+      it and the later ones
  ///   2*3     three from it on
  ///   ~2      those before it, back to the last that is already taken
  ///   2?3     argument 2, if the mnemonic's choice for argument 3 is not 0
  ///   2=1     no operand, but argument 2 must be 1
  ///   >1, >v  the result is only member 1 of the intrinsic's, or its elements
  ///   ...     all of them, by padVectors()
  StringRef Operands = {};
  bool CanRaise = true;
};
} // namespace

#define ROUND "{rn|rz|rm|rp}"
#define FTZ "{.ftz|}"
#define FLOAT "{f=f32|d=f64|f16|f16x2|bf16|bf16x2}"
#define INTEGER "{s=s16|us=u16|i=s32|ui=u32|ll=s64|ull=u64}"
#define SHARED "{.shared|}"
#define SHUFFLE "{up|down|bfly|idx}"
#define LAYOUTS "{row.row|row.col|col.row|col.col}"
#define FLOAT8 "{e4m3|e5m2}"
#define MMA "mma{.sp.ordered.metadata=.sp::ordered_metadata|.sp|}"
#define ARRIVE "{arrive|arrive.drop=arrive_drop}"
#define SCOPE ".scope.{cta|cluster}"
#define SPACE ".space.{cta=shared|cluster=shared::cluster}"
#define RESTRICT                                                               \
  "{acquire|release}.sync_restrict.space.{cta|cluster}.scope.cluster"
#define GEOMETRY "{1d|2d|3d|cube|1d.array=a1d|2d.array=a2d|cube.array=acube}"
#define TEXEL "{v2=.v2|v4=.v4|}i{8|16|32|64}.{trap|clamp|zero}"
#define BULK "cp.async.bulk."
#define SIGNAL ".mbarrier::complete_tx::bytes"
#define HINT(FLAG) "[" #FLAG ":|.L2::cache_hint]"
#define MULTICAST(FLAG) "[" #FLAG ":|.multicast::cluster]"
#define MAP "{.p0=|.p1=.global|.p3=.shared::cta}"
#define RANK ".{1|2|3|4|5}d"
#define TILE "{tile|tile.gather4=tile::gather4}" RANK
#define GROUP ".{cg1=cta_group::1|cg2=cta_group::2}"
#define GROUP_BY(FLAG) "[" #FLAG ":.none|.cta_group::1|.cta_group::2]"
#define KIND_BY(FLAG) ".kind::[" #FLAG ":f16|tf32|f8f6f4|i8]"
#define COLLECT "::[-1:discard|lastuse|fill|use]"
#define FROM ".{shared|tensor}"
#define SCALED ".{mxf8f6f4|mxf4|mxf4nvf4}"
#define COPIED                                                                 \
  "{128x256b|128x128b|32x128b_warpx4=32x128b.warpx4|64x128b_warpx2_02_13="     \
  "64x128b.warpx2::02_13|64x128b_warpx2_01_23=64x128b.warpx2::01_23}"

using enum Carrier;

// clang-format off
static constexpr Family Families[] = {
  // Arithmetic.
  {"{add|mul|div|rcp|sqrt}." ROUND FTZ "{.sat|}." FLOAT, "$1.$2$3$4.$5"},
  {"div.full" FTZ, "div.full$1.f32"},
  {"fma." ROUND FTZ "{.relu|.sat|}." FLOAT, "fma.$1$2$3.$4"},
  {"fma." ROUND FTZ "." FLOAT, "mad.$1$2.$3"},
  {"{div|rcp|sqrt|rsqrt|sin|cos|ex2|lg2}.approx" FTZ "." FLOAT, "$1.approx$2.$3"},
  {"{fmin=min|fmax=max}" FTZ "{.nan=.NaN|}{.xorsign.abs|}." FLOAT, "$1$2$3$4.$5"},
  {"{fabs=abs|abs|neg}" FTZ "." FLOAT, "$1$2.$3"},
  {"{fabs=abs|ex2.approx}" FTZ, "$1$2.&"},
  {"sqrt.f", "sqrt.rn.f32", {}, false},
  {"mulhi." INTEGER, "mul.hi.$1"},
  {"mul24." INTEGER, "mul24.lo.$1"},
  {"sad." INTEGER, "sad.$1"},
  {"idp4a.{s|u}.{s|u}", "dp4a.$132.$232"},
  {"idp2a.{s|u}.{s|u}", "dp2a.lo.$132.$232", "0,1,3,2=0"},
  {"idp2a.{s|u}.{s|u}", "dp2a.hi.$132.$232", "0,1,3,2=1"},

  // Bits.
  {"{prmt|fns|bmsk.clamp|bmsk.wrap}", "$1.b32"},
  {"prmt.{f4e|b4e}", "prmt.b32.$1"},
  {"prmt.{rc8|ecl|ecr|rc16}", "prmt.b32.$1", "0,#0,1"},
  {"fsh{l|r}.clamp", "shf.$1.clamp.b&", "1,0,2"},
  {"flo.{s|u}", "bfind.$1&", "0,1=0"},
  {"flo.{s|u}", "bfind.shiftamt.$1&", "0,1=1"},
  {"{sext=s|zext=u}.{clamp|wrap}", "szext.$2.$132"},

  // Conversions.
  {"{round=rni|trunc=rzi|floor=rmi|ceil=rpi}" FTZ "." FLOAT, "cvt.$1$2.$3.$3"},
  {"saturate" FTZ "." FLOAT, "cvt$1.sat.$2.$2"},
  {FLOAT "2" INTEGER "." ROUND FTZ, "cvt.$3i$4.$2.$1"},
  {INTEGER "2" FLOAT "." ROUND, "cvt.$3.$2.$1"},
  {"d2f." ROUND FTZ, "cvt.$1$2.f32.f64"},
  {"f2h." ROUND FTZ, "cvt.$1$2.f16.f32"},
  {"{f|ff}2{f16|bf16|f16x2|bf16x2|tf32}.{rn|rna|rz|rs}{.relu|}{.satfinite|}", "cvt.$3$4$5.$2.f32"},
  {"{ff=f32|f16x2}.to." FLOAT8 "x2.rn{.relu|}", "cvt.rn.satfinite$3.$2x2.$1"},
  {"{ff=f32|bf16x2}.to.*." ROUND "{.relu|}{.satfinite|}", "cvt.$3$4$5.$2.$1"},
  {"f32x4.to.*.rs{.relu|}.satfinite", "cvt.rs$2.satfinite.$1.f32", "0v,1"},
  {"*.to.f16x2.rn{.relu|}", "cvt.rn$2.f16x2.$1"},
  {"ue8m0x2.to.bf16x2", "cvt.rn.bf16x2.ue8m0x2"},

  // Memory.
  {"atomic.load.{inc|dec}.32", "atom@.$1.u32"},
  {"atomic.add.gen.f.{cta|sys}", "atom.$1.add.f%"},
  {"atomic.{add|min|max}.gen.i.{cta|sys}", "atom.$2.$1.s%"},
  {"atomic.{add|inc|dec}.gen.i.{cta|sys}", "atom.$2.$1.u%"},
  {"atomic.{and|or|xor|exch|cas}.gen.i.{cta|sys}", "atom.$2.$1.b%"},
  {"{membar.cta|membar.gl|membar.sys|fence.sc.cluster}", "$1"},
  {"fence.{mbarrier_init.release.cluster|proxy.alias|proxy.async|proxy.async.global}", "fence.$1"},
  {"fence.proxy.async.shared_{cta|cluster}", "fence.proxy.async.shared::$1"},
  {"fence{.proxy.async_generic=.proxy.async::generic|}." RESTRICT, "fence$1.$2.sync_restrict::shared::$3.cluster"},
  {"st.bulk{.shared.cta=.shared::cta|}", "st.bulk$1"},
  {"isspacep.{const|global|local|shared|shared.cluster=shared::cluster}", "isspacep.$1", "0i"},
  {"mapa{.shared.cluster=.shared::cluster|}", "mapa$1.u64", "0i,1"},
  {"getctarank{.shared.cluster=.shared::cluster|}", "getctarank$1.u64", "0i"},

  // Barriers.
  {"barrier0", "bar.sync", "#0"},
  {"barrier{.n|}", "bar.sync"},
  {"barrier{.n|}", "barrier.sync.aligned"},
  {"bar.sync", "bar.sync", {}, false},
  {"barrier.sync{.cnt|}", "barrier.sync"},
  {"barrier0.{and|or}", "bar.red.$1.pred", "#0,0p"},
  {"barrier0.popc", "bar.red.popc.u32", "#0,0p"},
  {"barrier.cta.{sync|arrive|red.popc=red.popc.u32|red.and=red.and.pred|red.or=red.or.pred}.aligned.{all|count}", "bar.$1"},
  {"barrier.cta.{sync|arrive|red.popc=red.popc.u32|red.and=red.and.pred|red.or=red.or.pred}{.aligned|}.{all|count}", "barrier.$1$2"},
  {"clusterlaunchcontrol.try_cancel.async{.multicast=.multicast::cluster::all|}.shared", "clusterlaunchcontrol.try_cancel.async.shared::cta" SIGNAL "$1.b128"},
  {"barrier.cluster.{arrive|arrive.relaxed|wait}{.aligned|}", "barrier.cluster.$1$2"},
  {"{bar.warp.sync|exit}", "$1"},
  {"nanosleep", "nanosleep.u32"},

  // Hints.
  {"prefetch{u|}{.global|.local|}.{L1|L2}", "prefetch$1$2.$3"},
  {"{prefetch|applypriority}{.global|}.L2.evict.{last|normal}", "$1$2.L2::evict_$3"},
  {"prefetch.tensormap", "prefetch.tensormap", {}, false},
  {"discard{.global|}.L2", "discard$1.L2"},
  {BULK "prefetch.L2", BULK "prefetch.L2.global", "0,1", false},
  {BULK "tensor.prefetch.{tile|tile.gather4=tile::gather4|im2col|im2col.w=im2col::w|im2col.w.128=im2col::w::128}" RANK, BULK "prefetch.tensor.$2d.L2.global.$1", "0i,~-2", false},
  {"griddepcontrol.{wait|launch.dependents=launch_dependents}", "griddepcontrol.$1"},
  {"pm.event.mask", "pmevent.mask"},
  {"setmaxnreg.{inc|dec}.sync.aligned.u32", "setmaxnreg.$1.sync.aligned.u32"},

  // Warps.
  {"activemask", "activemask.b32"},
  {"shfl.sync." SHUFFLE ".i32{p|}", "shfl.sync.$1.b32", "1,2,3,0"},
  {"shfl.sync." SHUFFLE ".f32{p|}", "shfl.sync.$1.b32", "1i,2,3,0", false},
  {"shfl." SHUFFLE ".{i32|f32}{p|}", "shfl.$1.b32", "0i,1,2", false},
  {"vote.{all=all.pred|any=any.pred|uni=uni.pred|ballot=ballot.b32}.sync", "vote.sync.$1", "1,0"},
  {"vote.{all=all.pred|any=any.pred|uni=uni.pred|ballot=ballot.b32}", "vote.$1"},
  {"match.{any|all}.sync.i{32|64}{p|}", "match.$1.sync.b$2", "1,0"},
  {"redux.sync.{add|min|max}", "redux.sync.$1.s32"},
  {"redux.sync.{add|umin=min|umax=max}", "redux.sync.$1.u32"},
  {"redux.sync.{and|or|xor}", "redux.sync.$1.b32"},
  {"redux.sync.f{min|max}{.abs|}{.NaN|}", "redux.sync.$1$2$3.f32"},
  {"elect.sync", "elect.sync"},

  // Asynchronous operations.
  {"cp.async.{ca|cg}.shared.global.{4|8|16}", "cp.async.$1.shared.global", "0,1,#$2"},
  {"cp.async.{ca|cg}.shared.global.{4|8|16}.s", "cp.async.$1.shared.global", "0,1,#$2,2"},
  {"cp.async{.bulk|}.{commit|wait}.{group|all}{.read|}", "cp.async$1.$2_$3$4"},
  {"cp.async.mbarrier.arrive{.noinc|}" SHARED, "cp.async.mbarrier.arrive$1$2.b64"},
  {"mbarrier.{init|inval|test.wait=test_wait|pending.count=pending_count}" SHARED, "mbarrier.$1$2.b64"},
  {"mbarrier." ARRIVE "{.noComplete|}" SHARED, "mbarrier.$1$2$3.b64"},
  {"mbarrier." ARRIVE "{.expect.tx=.expect_tx|}{.relaxed|=.release}" SCOPE SPACE, "mbarrier.$1$2$3.$4.$5.b64"},
  {"mbarrier.{expect|complete}.tx" SCOPE SPACE, "mbarrier.$1_tx.relaxed.$2.$3.b64"},
  {"mbarrier.{test|try}.wait{.parity|}{.tl|}{.relaxed|=.acquire}" SCOPE SPACE, "mbarrier.$1_wait$2$4.$5.$6.b64"},
  {BULK "global.to.shared.cta", BULK "shared::cta.global" SIGNAL HINT(5), "0,2,3,1,4?5"},
  {BULK "global.to.shared.cluster", BULK "shared::cluster.global" SIGNAL MULTICAST(6) HINT(7), "0,2,3,1,4?6,5?7"},
  {BULK "shared.cta.to.cluster", BULK "shared::cluster.shared::cta" SIGNAL, "0,2,3,1"},
  {BULK "shared.cta.to.global", BULK "global.shared::cta.bulk_group" HINT(4), "0,1,2,3?4"},
  {BULK "shared.cta.to.global.bytemask", BULK "global.shared::cta.bulk_group" HINT(4) ".cp_mask", "0,1,2,3?4,5"},

  // Tensor maps. The loads had no flag for a pair before LLVM 21.
  {"fence.proxy.tensormap_generic.{acquire|release}.*", "fence.proxy.tensormap::generic.$1.$2", {}, false},
  {"tensormap.replace.{global|box|element|interleave|swizzle|fill}.*" MAP, "tensormap.replace.tile.$1_$2$3.b1024.b32", {}, false},
  {"tensormap.replace.global.{address|stride}" MAP, "tensormap.replace.tile.global_$1$2.b1024.b64", {}, false},
  {"tensormap.replace.{rank|elemtype}" MAP, "tensormap.replace.tile.$1$2.b1024.b32", {}, false},
  {BULK "tensor.g2s." TILE, BULK "tensor.$2d.shared::cluster.global.$1" SIGNAL MULTICAST(-3) "[-1:|.cta_group::1|.cta_group::2]" HINT(-2), "0,2i,~-5,1,-5?-3,-4?-2", false},
  {BULK "tensor.g2s.im2col" RANK, BULK "tensor.$1d.shared::cluster.global.im2col" SIGNAL MULTICAST(-3) "[-1:|.cta_group::1|.cta_group::2]" HINT(-2), "0,2i,3*$1,1,~-5,-5?-3,-4?-2", false},
  {BULK "tensor.g2s.{tile|im2col}" RANK, BULK "tensor.$2d.shared::cluster.global.$1" SIGNAL MULTICAST(-2) HINT(-1), "0,2i,3*$2,1,~-4,-4?-2,-3?-1", false},
  {BULK "tensor.g2s.cta." TILE, BULK "tensor.$2d.shared::cta.global.$1" SIGNAL HINT(-1), "0,2i,~-2,1,-2?-1", false},
  {BULK "tensor.g2s.cta.im2col" RANK, BULK "tensor.$1d.shared::cta.global.im2col" SIGNAL HINT(-1), "0,2i,3*$1,1,~-2,-2?-1", false},
  {BULK "tensor.s2g.{tile|tile.scatter4=tile::scatter4|im2col=im2col_no_offs}" RANK, BULK "tensor.$2d.global.shared::cta.$1.bulk_group" HINT(-1), "1i,~-2,0,-2?-1", false},
  {BULK "tensor.reduce.*.{tile|im2col=im2col_no_offs}" RANK, "cp.reduce.async.bulk.tensor.$3d.global.shared::cta.$1.$2.bulk_group" HINT(-1), "1i,~-2,0,-2?-1", false},

  // Tensor memory.
  {"tcgen05.alloc{.shared=.shared::cta|}" GROUP, "tcgen05.alloc.$2.sync.aligned$1.b32", {}, false},
  {"tcgen05.dealloc" GROUP, "tcgen05.dealloc.$1.sync.aligned.b32", {}, false},
  {"tcgen05.relinq.alloc.permit" GROUP, "tcgen05.relinquish_alloc_permit.$1.sync.aligned", {}, false},
  {"tcgen05.commit{.mc=.multicast::cluster|}{.shared=.shared::cluster|}" GROUP, "tcgen05.commit.$3.mbarrier::arrive::one$2$1.b64", {}, false},
  {"tcgen05.wait.{ld|st}", "tcgen05.wait::$1.sync.aligned", {}, false},
  {"tcgen05.fence.{before|after}.thread.sync", "tcgen05.fence::$1_thread_sync", {}, false},
  {"tcgen05.ld.*.*", "tcgen05.ld.sync.aligned.$1.$2[-1:|.pack::16b].b32", "~-1,>v", false},
  {"tcgen05.st.*.*", "tcgen05.st.sync.aligned.$1.$2[-1:|.unpack::16b].b32", "~-2,-2v", false},
  {"tcgen05.cp." COPIED "{.b6x16_p32=.b8x16.b6x16_p32|.b4x16_p64=.b8x16.b4x16_p64|}" GROUP, "tcgen05.cp.$3.$1$2", {}, false},
  {"tcgen05.mma" FROM "{.scale_d|}", "tcgen05.mma" GROUP_BY(-2) KIND_BY(-3) ".collector::a" COLLECT, "~-3", false},
  {"tcgen05.mma.sp" FROM "{.scale_d|}", "tcgen05.mma.sp" GROUP_BY(-2) KIND_BY(-3) ".collector::a" COLLECT, "0*3,5,3,4,~-3", false},
  {"tcgen05.mma" FROM "{.scale_d|}.disable_output_lane" GROUP, "tcgen05.mma.$3" KIND_BY(-2) ".collector::a" COLLECT, "0*4,-3v,4,~-3", false},
  {"tcgen05.mma.sp" FROM "{.scale_d|}.disable_output_lane" GROUP, "tcgen05.mma.sp.$3" KIND_BY(-2) ".collector::a" COLLECT, "0*3,5,3,-3v,4,~-3", false},
  {"tcgen05.mma" FROM SCALED ".block_scale{.block16|.block32|}", "tcgen05.mma" GROUP_BY(-2) ".kind::$2.block_scale$3.collector::a" COLLECT, "0*4,5,6,4", false},
  {"tcgen05.mma.sp" FROM SCALED ".block_scale{.block16|.block32|}", "tcgen05.mma.sp" GROUP_BY(-2) ".kind::$2.block_scale$3.collector::a" COLLECT, "0*3,5,3,6,7,4", false},
  {"tcgen05.mma.ws" FROM "{.zero_col_mask|}", "tcgen05.mma.ws.cta_group::1" KIND_BY(-3) ".collector::b[-2:0|1|2|3]" COLLECT, "~-3", false},
  {"tcgen05.mma.ws.sp" FROM "{.zero_col_mask|}", "tcgen05.mma.ws.sp.cta_group::1" KIND_BY(-3) ".collector::b[-2:0|1|2|3]" COLLECT, "0*3,5,3,4,~-3", false},

  // Matrices.
  {"{ld|st}matrix.sync.aligned.*.*{.trans|}.{b16|b8|b8x16.b6x16_p32|b8x16.b4x16_p64}", "$1matrix.sync.aligned.$2.$3$4@.$5"},
  {"wgmma.{fence|commit_group|wait_group}.sync.aligned", "wgmma.$1.sync.aligned", {}, false},
  {MMA ".*.row.col.kind.f8f6f4.*.*.*.*", "mma$1.sync.aligned.$2.row.col.kind::f8f6f4.$3.$4.$5.$6"},
  {MMA ".block.scale.*.row.col" SCALED "{.scale.1x=.scale_vec::1X|.scale.2x=.scale_vec::2X|.scale.4x=.scale_vec::4X|}.f32.*.*.f32.*", "mma$1.sync.aligned.$2.row.col.kind::$3.block_scale$4.f32.$5.$6.f32.$7"},
  {MMA ".*." LAYOUTS ".{f16|f32}.{f16|f32}", "mma$1.sync.aligned.$2.$3.$4.f16.f16.$5"},
  {MMA ".*.row.col.{bf16|tf32}", "mma$1.sync.aligned.$2.row.col.f32.$3.$3.f32"},
  {MMA ".*.row.col.{f16|f32}." FLOAT8 "." FLOAT8 ".{f16|f32}", "mma$1.sync.aligned.$2.row.col.$3.$4.$5.$6"},
  {"mma.*.row.col.f64", "mma.sync.aligned.$1.row.col.f64.f64.f64.f64"},
  {MMA ".*.row.col{.satfinite|}.{s8|u8|s4|u4}", "mma$1.sync.aligned.$2.row.col$3.s32.$4.$4.s32"},
  {MMA ".*.row.col{.satfinite|}.{s8.u8|u8.s8|s4.u4|u4.s4}", "mma$1.sync.aligned.$2.row.col$3.s32.$4.s32"},
  {"mma.{and|xor}.popc.*.row.col.b1", "mma.sync.aligned.$2.row.col.s32.b1.b1.s32.$1.popc"},
  {"wmma.*.{load|store}.*.{row|col}{.stride|}.*", "wmma.$2.$3.sync.aligned.$4.$1@.$6"},
  {"wmma.*.mma." LAYOUTS ".{f16|f32}.{f16|f32}{.satfinite|}", "wmma.mma.sync.aligned.$2.$1.$3.$4$5"},
  {"wmma.*.mma." LAYOUTS ".{bf16|tf32}", "wmma.mma.sync.aligned.$2.$1.f32.$3.$3.f32"},
  {"wmma.*.mma." LAYOUTS "{.rn|.rz|.rm|.rp|}.f64", "wmma.mma.sync.aligned.$2.$1$3.f64.f64.f64.f64"},
  {"wmma.*.mma." LAYOUTS ".{s8|u8|s4|u4}{.satfinite|}", "wmma.mma.sync.aligned.$2.$1.s32.$3.$3.s32$4"},
  {"wmma.*.mma.{and|xor}.popc.row.col.b1", "wmma.mma.$2.popc.sync.aligned.row.col.$1.s32.b1.b1.s32"},

  // Textures and surfaces.
  {"tex{.unified|}." GEOMETRY "{.level|.grad|}.v4{f32|s32|u32}.{f32|s32}", "tex$3.$2.v4.$4.$5", "...", false},
  {"tld4{.unified|}.{r|g|b|a}.2d.v4{f32|s32|u32}.f32", "tld4.$2.2d.v4.$3.f32", "...", false},
  {"{suld=suld.b|sust.b|sust.p}." GEOMETRY "." TEXEL, "$1.$2$3.b$4.$5", "...", false},
  {"{txq|suq}.{width|height|depth|array.size=array_size|num.samples=num_samples}", "$1.$2.b32", {}, false},
  {"{txq|suq}.channel.{order|data.type=data_type}", "$1.channel_$2.b32", {}, false},
  {"txq.num.mipmap.levels", "txq.num_mipmap_levels.b32", {}, false},
  {"istypep.{texture=texref|sampler=samplerref|surface=surfref}", "istypep.$1", {}, false},

  // libNVVM's, which have modifiers as arguments.
  {"shfl.sync.i32", "shfl.sync.idx.b32", "2,3,4,0,1=0"},
  {"shfl.sync.i32", "shfl.sync.up.b32", "2,3,4,0,1=1"},
  {"shfl.sync.i32", "shfl.sync.down.b32", "2,3,4,0,1=2"},
  {"shfl.sync.i32", "shfl.sync.bfly.b32", "2,3,4,0,1=3"},
  {"vote.sync", "vote.sync.all.pred", "2,0,1=0,>1"},
  {"vote.sync", "vote.sync.any.pred", "2,0,1=1,>1"},
  {"vote.sync", "vote.sync.uni.pred", "2,0,1=2,>1"},
  {"vote.sync", "vote.sync.ballot.b32", "2,0,1=3,>0"},
  {"membar", "membar.gl", "0=0"},
  {"membar", "membar.cta", "0=1"},
  {"membar", "membar.sys", "0=2"},
  {"membar", "fence.sc.cluster", "0=4"},
  {"cluster.barrier", "barrier.cluster.arrive", "0=0"},
  {"cluster.barrier", "barrier.cluster.wait", "0=1"},
  {"cluster.barrier", "barrier.cluster.arrive.relaxed", "0=16"},
  {"hmma.*.ld.{a=a.f16|b=b.f16|c.f16|c.f32}", "wmma.load.$2.sync.aligned.row.$1@", "0,1,2=0"},
  {"hmma.*.ld.{a=a.f16|b=b.f16|c.f16|c.f32}", "wmma.load.$2.sync.aligned.col.$1@", "0,1,2=1"},
  {"hmma.*.st.c.{f16|f32}", "wmma.store.d.sync.aligned.row.$1@.$2", "0,3+,1,2=0"},
  {"hmma.*.st.c.{f16|f32}", "wmma.store.d.sync.aligned.col.$1@.$2", "0,3+,1,2=1"},
  {"hmma.*.mma.*.*", "wmma.mma.sync.aligned.row.row.$1.$2.$3", "2+,0=0,1=0"},
  {"hmma.*.mma.*.*", "wmma.mma.sync.aligned.row.col.$1.$2.$3", "2+,0=1,1=0"},
  {"hmma.*.mma.*.*", "wmma.mma.sync.aligned.col.row.$1.$2.$3", "2+,0=2,1=0"},
  {"hmma.*.mma.*.*", "wmma.mma.sync.aligned.col.col.$1.$2.$3", "2+,0=3,1=0"},
};
// clang-format on

/// What no instruction has, for a type that does not suit its place.
static constexpr StringLiteral Unsuitable = ".none";

static StringRef spaceSuffix(Type *Ty) {
  switch (Ty->isPointerTy() ? Ty->getPointerAddressSpace() : ~0U) {
  case nvvm::Generic:
    return "";
  case nvvm::Global:
    return ".global";
  case nvvm::Shared:
    return ".shared";
  default:
    return Unsuitable;
  }
}

static std::string typeWord(Type *Ty) {
  std::string Word = utostr(Ty->getScalarSizeInBits());
  if (Ty->isFPOrFPVectorTy())
    Word.insert(0, Ty->getScalarType()->isBFloatTy() ? "bf" : "f");
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    Word += "x" + utostr(Vector->getNumElements());
  return Word;
}

static std::string specialize(StringRef Mnemonic, FunctionType *Signature) {
  Type *First = Signature->getNumParams()
                    ? Signature->getParamType(0)
                    : Type::getVoidTy(Signature->getContext());
  std::string Result;
  for (char C : Mnemonic)
    if (C == '@')
      Result += spaceSuffix(First);
    else if (C == '&')
      Result += typeWord(First);
    else if (C == '%')
      Result += utostr(Signature->getReturnType()->getPrimitiveSizeInBits());
    else
      Result += C;
  return Result;
}

/// Reads a position among \p Count arguments, which may be out of range.
static unsigned takePosition(StringRef &Text, unsigned Count) {
  int Number = 0;
  Text.consumeInteger(10, Number);
  return Number < 0 ? Count + Number : Number;
}

/// Reads one source of Family::Operands, which names the argument \p Position.
static void parseSource(StringRef &Text, unsigned Position,
                        FunctionType *Signature, Equivalent &E) {
  unsigned Count = Signature->getNumParams(), End = Position + 1;
  auto *Vector = dyn_cast<FixedVectorType>(Signature->getParamType(Position));
  if (Text.consume_front("v") && Vector) {
    for (unsigned Element : seq(Vector->getNumElements()))
      E.Operands.push_back({.Number = Position, .Element = Element});
    return;
  }
  if (Text.consume_front("+")) {
    End = Count;
  } else if (Text.consume_front("*")) {
    End = std::min(Position + takePosition(Text, Count), Count);
  } else if (Text.consume_front("?")) {
    unsigned Flag = takePosition(Text, Count);
    if (any_of(E.Choices,
               [&](Choice C) { return C.Position == Flag && !C.Value; }))
      return;
  }
  Carrier As = Text.consume_front("i")   ? Integer
               : Text.consume_front("p") ? Predicate
                                         : Natural;
  for (unsigned Each : seq(Position, End))
    E.Operands.push_back({.Number = Each, .As = As});
}

/// Takes the arguments before \p End, back to the last that \p E has.
static void takeUpTo(unsigned End, Equivalent &E) {
  unsigned First = 0;
  for (const OperandSource &Taken : E.Operands)
    if (Taken.Number < End)
      First = std::max(First, Taken.Number + 1);
  for (unsigned Position : seq(First, End))
    E.Operands.push_back({Position});
}

/// Reads Family::Operands. Fails if \p Signature lacks something that it names.
static bool parseOperands(StringRef Text, FunctionType *Signature,
                          Equivalent &E) {
  unsigned Count = Signature->getNumParams();
  E.GivesElements = Text.consume_back(">v");
  unsigned ResultCount =
      resultTypes(Signature->getReturnType(), E.GivesElements).size();
  append_range(E.Results, seq(ResultCount));
  if (Text.empty() && Count)
    Text = "0+";
  for (; !Text.empty(); Text.consume_front(",")) {
    bool IsLiteral = Text.consume_front("#"),
         IsResult = Text.consume_front(">"), IsEnd = Text.consume_front("~");
    unsigned Number = takePosition(Text, Count);
    if (IsLiteral)
      E.Operands.push_back({Number, /*IsLiteral=*/true});
    else if (Number >= (IsResult ? ResultCount : Count))
      return false;
    else if (IsResult)
      E.Results = {Number};
    else if (IsEnd)
      takeUpTo(Number, E);
    else if (Text.consume_front("="))
      Text.consumeInteger(10, E.Choices.emplace_back(Choice{Number}).Value);
    else
      parseSource(Text, Number, Signature, E);
  }
  return true;
}

/// Takes the arguments in order for the operands of a texture's instruction,
/// where a vector of three is written as four. Fails unless that uses them all.
static bool padVectors(Equivalent &E, FunctionType *Signature) {
  unsigned Next = 0;
  E.Operands.clear();
  forEachOperand(E.Op.operands(), [&](const ptx::OperandShape &S) {
    bool IsPadded = S.Length == 4 && S.Name != Role::C &&
                    !(S.Name == Role::Coordinates && E.Op.has(ptx::Mod::Acube));
    Carrier As = S.ValueType == ptx::Type::B32 ? Integer : Natural;
    for (unsigned Index : seq<unsigned>(S.IsDestination ? 0 : S.Length))
      E.Operands.push_back(
          {.Number = IsPadded && Index == 3 ? Next - 1 : Next++, .As = As});
  });
  return Next == Signature->getNumParams();
}

static bool isTensorAddress(Type *Ty) {
  return Ty->isPointerTy() && Ty->getPointerAddressSpace() == TensorMemorySpace;
}

/// Whether carry() converts between the two, without losing an address.
static bool canCarry(Type *From, Type *To) {
  if (isTensorAddress(From))
    return To->isIntegerTy(32);
  if (From->isPointerTy() || To->isPointerTy())
    return (From->isPointerTy() || From->isIntegerTy(64)) &&
           (To->isPointerTy() || To->isIntegerTy(64));
  return (From->isIntegerTy() && To->isIntegerTy()) ||
         CastInst::isBitCastable(From, To);
}

static bool takes(const ptx::OperandShape &S, Type *Ty, Carrier As) {
  Type *Carried = carriedType(Ty, As);
  if (S.ShapeKind == ptx::OperandShape::Kind::Address)
    return S.ValueType == ptx::Type::U32 ? isTensorAddress(Ty)
                                         : Carried->isPointerTy();
  if (S.ShapeKind == ptx::OperandShape::Kind::Constant)
    return Carried->isIntegerTy();
  return canCarry(Ty, Carried) &&
         Carried == valueType(Ty->getContext(), S.ValueType);
}

/// Whether the operands of \p E are those of its instruction, and if so, notes
/// which must be literals.
static bool matchOperands(Equivalent &E, FunctionType *Signature) {
  SmallVector<ptx::OperandShape> Sources, Results;
  forEachOperand(E.Op.operands(), [&](const ptx::OperandShape &S) {
    (S.IsDestination ? Results : Sources).append(S.Length, S);
  });
  if (Sources.size() != E.Operands.size() || Results.size() != E.Results.size())
    return false;
  SmallVector<Type *> Members =
      resultTypes(Signature->getReturnType(), E.GivesElements);
  for (auto [S, Member] : zip(Results, E.Results))
    if (!canCarry(valueType(Signature->getContext(), S.ValueType),
                  Members[Member]))
      return false;
  E.Literals.clear();
  for (auto [S, Operand] : zip(Sources, E.Operands)) {
    if (!takes(S, Operand.typeIn(Signature), Operand.As))
      return false;
    if (S.ShapeKind == ptx::OperandShape::Kind::Constant && !Operand.IsLiteral)
      E.Literals.push_back({Operand.Number, S});
  }
  return true;
}

/// Adds to \p Found what fits \p Signature, for each way to make the choices
/// that \p Mnemonic has left.
static void instantiate(StringRef Mnemonic, StringRef Operands,
                        FunctionType *Signature, Equivalent E,
                        SmallVectorImpl<Equivalent> &Found) {
  if (auto [Before, Rest] = Mnemonic.split('['); !Rest.empty()) {
    unsigned Position = takePosition(Rest, Signature->getNumParams());
    if (Position >= Signature->getNumParams())
      return;
    auto [Words, After] = Rest.drop_front().split(']');
    SmallVector<StringRef> Alternatives;
    Words.split(Alternatives, '|');
    E.Choices.push_back({Position, 0});
    for (StringRef Word : Alternatives) {
      instantiate((Before + Word + After).str(), Operands, Signature, E, Found);
      ++E.Choices.back().Value;
    }
    return;
  }
  std::optional<ptx::Mnemonic> Name = ptx::Mnemonic::parse(Mnemonic);
  bool Pads = Operands == "...";
  if (!Name || Signature->isVarArg() ||
      !parseOperands(Pads ? "" : Operands, Signature, E))
    return;
  for (const ptx::Operation &Op : Name->variants()) {
    E.Op = Op;
    if ((!Pads || padVectors(E, Signature)) && matchOperands(E, Signature))
      return Found.push_back(std::move(E));
  }
}

std::optional<SmallVector<Equivalent, 1>>
ptx2spv::equivalentsOf(StringRef Name, FunctionType *Signature) {
  if (!Name.consume_front("llvm.nvvm.") || Name.starts_with("read.ptx.sreg."))
    return std::nullopt;
  std::optional<SmallVector<Equivalent, 1>> Found;
  for (const Family &F : Families)
    if (std::optional<NameMatch> Match = NameMatch::match(F.Name, Name)) {
      if (!Found)
        Found.emplace();
      instantiate(specialize(Match->substitute(F.Mnemonic), Signature),
                  Match->substitute(F.Operands), Signature,
                  {.CanRaise = F.CanRaise}, *Found);
    }
  // The name of an overloaded intrinsic ends in its types.
  static const Regex TypeName("^(p[0-9].*|(v[0-9]+)?(i|f|bf)[0-9]+)$");
  auto [Stem, Last] = Name.rsplit('.');
  if ((!Found || Found->empty()) && TypeName.match(Last))
    if (auto Shorter = equivalentsOf(("llvm.nvvm." + Stem).str(), Signature))
      return Shorter;
  return Found;
}

Type *OperandSource::typeIn(FunctionType *Signature) const {
  if (IsLiteral)
    return Type::getInt32Ty(Signature->getContext());
  Type *Ty = Signature->getParamType(Number);
  return Element ? Ty->getScalarType() : Ty;
}

bool Equivalent::accepts(const CallInst &Call) const {
  auto ConstantAt = [&](unsigned Position) {
    return dyn_cast<ConstantInt>(Call.getArgOperand(Position));
  };
  for (auto [Position, Value] : Choices)
    if (!ConstantAt(Position) || !ConstantAt(Position)->equalsInt(Value))
      return false;
  if (Op.support() == ptx::Support::Hint)
    return true;
  return all_of(Literals, [&](const auto &Literal) {
    ConstantInt *C = ConstantAt(Literal.first);
    ArrayRef<ptx::OperandShape::Range> Allowed = Literal.second.Values;
    return C && (Allowed.empty() || any_of(Allowed, [&](auto Range) {
                   return C->getValue().sge(Range.First) &&
                          C->getValue().sle(Range.Last);
                 }));
  });
}

Type *ptx2spv::carriedType(Type *Ty, Carrier As) {
  LLVMContext &Context = Ty->getContext();
  if (As == Predicate)
    return Type::getInt1Ty(Context);
  if (isTensorAddress(Ty))
    return Type::getInt32Ty(Context);
  if (Ty->isPointerTy() && As == Integer)
    return Type::getInt64Ty(Context);
  if (Ty->isPointerTy() && Ty->getPointerAddressSpace() == nvvm::SharedCluster)
    return PointerType::get(Context, nvvm::Shared);
  uint64_t Bits = Ty->getPrimitiveSizeInBits();
  if (Bits && Bits <= 64 &&
      (As == Integer || Ty->is16bitFPTy() || Ty->isVectorTy()))
    return Type::getIntNTy(Context, Bits);
  return Ty;
}

Value *ptx2spv::carry(IRBuilderBase &B, Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  if (V->getType()->isIntegerTy() && To->isIntegerTy())
    return To->isIntegerTy(1) ? B.CreateIsNotNull(V)
                              : B.CreateZExtOrTrunc(V, To);
  if (V->getType()->isPointerTy() && To->isPointerTy())
    return B.CreateAddrSpaceCast(V, To);
  return B.CreateBitOrPointerCast(V, To);
}

SmallVector<Type *> ptx2spv::resultTypes(Type *Ty, bool Elements) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty); Vector && Elements)
    return SmallVector<Type *>(Vector->getNumElements(), Ty->getScalarType());
  if (Ty->isStructTy() || Ty->isVoidTy())
    return to_vector(Ty->subtypes());
  return {Ty};
}

//===- Synchronization.cpp - Barriers and warp instructions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::SynchronizationText = R"(
= Barriers
needs 7.8 with .cta

bar{.cta}.sync  id:u32=0..15
bar{.cta}.sync|arrive  id:u32=0..15, threads:u32%32
  needs 2.0 sm_20
bar{.cta}.red.popc.u32  d, id=0..15{, threads%32}, c:pred
  needs 2.0 sm_20
bar{.cta}.red.and|or.pred  p, id:u32=0..15{, threads:u32%32}, c
  needs 2.0 sm_20

needs 6.0 sm_30

barrier{.cta}.sync{.aligned}  id:u32=0..15{, threads:u32%32}
barrier{.cta}.arrive{.aligned}  id:u32=0..15, threads:u32%32
barrier{.cta}.red.popc{.aligned}.u32  d, id=0..15{, threads%32}, c:pred
barrier{.cta}.red.and|or{.aligned}.pred  p, id:u32=0..15{, threads:u32%32}, c
bar.warp.sync  members:u32
barrier.cluster.arrive{.release|relaxed}{.aligned}
  needs 8.0 with .release|relaxed
barrier.cluster.wait{.acquire}{.aligned}
  needs 8.0 with .acquire

= Warp instructions

shfl.up|down|bfly|idx.b32  d{|p?}, a, b, c
  needs 3.0 sm_30
  demands .sync since 6.4 sm_70
vote.all|any|uni.pred  p, a
  needs 1.2 sm_12
  demands .sync since 6.4 sm_70
vote.ballot.b32  d, a:pred
  needs 2.0 sm_20
  demands .sync since 6.4 sm_70

needs 6.0 sm_30

shfl.sync.up|down|bfly|idx.b32  d{|p?}, a, b, c, members:u32
vote.sync.all|any|uni.pred  p, a, members:u32
vote.sync.ballot.b32  d, a:pred, members:u32
match.any.sync.b32|b64  d:b32, a, members:u32
  needs 6.0 sm_70
match.all.sync.b32|b64  d:b32?{|p?}, a, members:u32
  needs 6.0 sm_70
activemask.b32  d
  needs 6.2
redux.sync.add|min|max.word  d, a, members:u32
  needs 7.0 sm_80
redux.sync.logic.b32  d, a, members:u32
  needs 7.0 sm_80
redux.sync.min|max{.abs}{.NaN}.f32  d, a, members:u32
  needs 8.6 sm_100f
elect.sync  d:b32?|p, members:u32
  needs 8.0 sm_90

= Barriers in memory
.mbarrierLayout = layout::v0|layout::v1
.arrival = arrive|arrive_drop
needs 7.0 sm_80
needs 7.8 sm_90 with .try_wait
needs 8.0 with .cta|cluster|shared::cluster
needs 8.0 sm_90 with .expect_tx|complete_tx
needs 8.6 sm_90 with .relaxed without .expect_tx|complete_tx
needs 8.6 with .relaxed.arrival
needs 9.3 sm_90 with .mbarrierLayout|phase_type::*
never with .multicast::cluster::32b.ownShared

mbarrier.init{.mbarrierLayout}{.ownShared}.b64  [mbar], count:u32
mbarrier.inval{.ownShared}.b64  [mbar]
mbarrier.expect_tx|complete_tx{.relaxed.cta|cluster}{.anyShared}
    {.multicast::cluster::32b}.b64
    [mbar], bytes:u32{, blocks:b32 with .multicast::cluster::32b}
mbarrier.arrival{.release|relaxed.cta|cluster}{.ownShared}.b64  d?, [mbar]
mbarrier.arrival{.expect_tx}{.release|relaxed.cta|cluster}{.ownShared}.b64
    d?, [mbar]{, count:u32 without .expect_tx}{, bytes:u32 with .expect_tx}
  needs 7.8 sm_90
mbarrier.arrival{.release|relaxed.cta|cluster}{.shared::cluster}
    {.multicast::cluster::32b}.b64
    _, [mbar]{, count:u32}{, blocks:b32 with .multicast::cluster::32b}
  never without .shared::cluster|multicast::cluster::32b
mbarrier.arrival.expect_tx{.release|relaxed.cta|cluster}{.shared::cluster}
    {.multicast::cluster::32b}.b64
    _, [mbar], bytes:u32{, blocks:b32 with .multicast::cluster::32b}
  never without .shared::cluster|multicast::cluster::32b
mbarrier.arrival.noComplete{.release.cta}{.ownShared}.b64  d?, [mbar], count:u32
mbarrier.test_wait|try_wait{.parity}{.phase_type::*}
    {.acquire|relaxed.cta|cluster}{.ownShared}.b64
    p, [mbar]{, state without .parity}{, phase:u32 with .parity}
  never with .phase_type::conditional without .parity
  needs 7.1 with .parity
mbarrier.try_wait{.parity}{.phase_type::*}{.acquire|relaxed.cta|cluster}
    {.ownShared}.b64
    p, [mbar]{, state without .parity}{, phase:u32 with .parity}, time:u32
  never with .phase_type::conditional without .parity
mbarrier.test_wait{.parity}.phase_type::primary{.acquire|relaxed.cta|cluster}
    {.ownShared}.b64
    p|q{, d:b8}, [mbar]{, state without .parity}{, phase:u32 with .parity}
mbarrier.try_wait{.parity}.phase_type::primary{.acquire|relaxed.cta|cluster}
    {.ownShared}.b64  p|q{, d:b8}, [mbar]
    {, state without .parity}{, phase:u32 with .parity}{, time:u32}
mbarrier.pending_count{.layout::v0}.b64  d:u32, state
mbarrier.check_layout.mbarrierLayout{.shared::cta}.b64  p, [mbar]
)";

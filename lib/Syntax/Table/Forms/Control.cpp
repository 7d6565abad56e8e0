//===- Control.cpp - Control flow and the rest ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::ControlText = R"(
= Control flow

bra{.uni}  target:label
brx.idx{.uni}  index:u32, list:targets
  needs 6.0 sm_30
// Its operands follow from the callee.
call{.uni}
ret{.uni}
exit
trap
brkpt
  needs 1.0 sm_11
nanosleep.u32  time
  needs 6.2 sm_70

= Scheduling hints
hint

pmevent  #event=0..15
  needs 1.4
pmevent.mask  #events=0..65535
  needs 3.0 sm_20
griddepcontrol.launch_dependents|wait
  needs 7.8 sm_90
setmaxnreg.inc|dec.sync.aligned.u32  #count=24..256%8
  needs 8.0 sm_90a sm_100f sm_110f sm_120f

= Cluster launch control
needs 8.6 sm_100

clusterlaunchcontrol.try_cancel.async{.shared::cta}
    .mbarrier::complete_tx::bytes{.multicast::cluster::all}.b128  [at], [mbar]
  needs 8.6 sm_100f sm_110f sm_120f with .multicast::cluster::all
clusterlaunchcontrol.query_cancel.is_canceled.pred.b128  p, response:2
clusterlaunchcontrol.query_cancel.get_first_ctaid.v4.b32.b128  d*4?, response:2
clusterlaunchcontrol.query_cancel.get_first_ctaid::*.b32.b128  d, response:2
)";

target_sources(PTX2SPVTransforms PRIVATE
  Block.cpp
  Dependence.cpp
  Exits.cpp
  FormMeetings.cpp
  Frame.cpp
  InlineMeetings.cpp
  Lockstep.cpp
  LowerMeetings.cpp
  Meeting.cpp
  PoCL.cpp
  Polling.cpp
  Resumable.cpp
  SpecialRegisters.cpp
  SubGroups.cpp
  Together.cpp
  Uniformity.cpp
)

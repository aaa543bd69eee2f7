retake_module(sessions .
  PUBLIC retake_harness retake_rpc
  PRIVATE retake_diff retake_import retake_replay absl::random_random)

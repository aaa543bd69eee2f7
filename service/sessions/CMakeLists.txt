retake_module(sessions .
  PUBLIC retake_session retake_rpc
  PRIVATE retake_image retake_shake absl::random_random)

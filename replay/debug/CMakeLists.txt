retake_module(debug .
  PUBLIC retake_flow retake_replay
  PRIVATE retake_diff retake_import)

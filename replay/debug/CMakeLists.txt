retake_module(debug .
  PUBLIC retake_flow
  PRIVATE retake_diff retake_import)

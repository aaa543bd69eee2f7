retake_module(mcp .
  PUBLIC retake_sessions Boost::json
  PRIVATE retake_check retake_shake)

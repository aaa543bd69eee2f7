retake_module(mcp .
  PUBLIC retake_sessions Boost::json)

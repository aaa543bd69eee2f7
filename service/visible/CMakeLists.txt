retake_module(visible . PUBLIC retake_sessions retake_http)

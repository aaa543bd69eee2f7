retake_module(bench . PUBLIC retake_flow PRIVATE retake_http retake_rpc)

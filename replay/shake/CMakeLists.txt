retake_module(shake . PUBLIC retake_replay PRIVATE retake_compare)

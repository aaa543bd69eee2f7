retake_module(report . PUBLIC retake_recorder PRIVATE Boost::json)
retake_embed(retake_report ${PROJECT_SOURCE_DIR}/card/*.js ${PROJECT_SOURCE_DIR}/card/pages/*.js)

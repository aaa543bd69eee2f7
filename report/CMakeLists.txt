retake_module(report . PUBLIC retake_recorder PRIVATE Boost::json)
retake_embed_script(retake_report ${PROJECT_SOURCE_DIR}/card/card.js)
retake_embed_script(retake_report ${PROJECT_SOURCE_DIR}/card/pages/main.js)

add_subdirectory(explain)

retake_module(check .
  PUBLIC retake_flow
  PRIVATE retake_compare retake_image retake_replay retake_explain retake_report pugixml::pugixml CURL::libcurl)
